//! Grows the set of live parts from the solution until it is stable.

use super::PruneLevel;
use super::rules::{Rule, rules};
use crate::assembly::Assembly;
use crate::crates::CrateId;
use crate::names::mentions::{ANY_MODULE, Mention, Usage};
use crate::names::resolve::{Meaning, Resolver, UNLISTED};
use crate::names::tree::{Id, Kind, Namespace, Node, Tree};
use crate::shrink::probe::Unused;
use std::collections::{BTreeSet, HashMap, HashSet};

const NAMESPACES: [Namespace; 3] = [Namespace::Type, Namespace::Value, Namespace::Macro];

/// Tells for each node whether it lives. All of the parts in `whole` does.
pub fn reach<'a>(
    assembly: &Assembly,
    resolver: &'a Resolver<'a>,
    whole: &[CrateId],
    level: PruneLevel,
    unused: &Unused,
) -> Vec<bool> {
    let (tree, rules) = (resolver.tree, rules(assembly, resolver));
    let (trait_names, foreign_names) = names_of_traits(resolver);
    let mut search = Search {
        tree,
        resolver,
        level,
        is_unused: unused_nodes(tree, whole, unused),
        live: vec![None; tree.nodes.len()],
        pending: Vec::new(),
        queued: HashSet::new(),
        calls: HashMap::new(),
        calls_made: HashSet::new(),
        defined: HashSet::new(),
        entered: HashSet::new(),
        passed_modules: HashMap::new(),
        open_paths: Vec::new(),
        trait_names,
        foreign_names,
    };
    for (id, node) in tree.nodes.iter().enumerate().filter(|(_, node)| whole.contains(&node.part)) {
        search.mark(id, if node.part == CrateId::Solution { Life::Runs } else { Life::Compiles });
    }
    loop {
        while let Some((id, module, life)) = search.pending.pop() {
            search.visit(id, module, life);
        }
        search.complete_paths();
        let due: Vec<(Id, Life)> = rules.iter().filter_map(|rule| search.due(rule)).collect();
        if due.is_empty() && search.pending.is_empty() {
            return search.live.iter().map(Option::is_some).collect();
        }
        due.into_iter().for_each(|(id, life)| search.mark(id, life));
    }
}

/// Why a node lives, which says whether rustc's findings cover its calls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Life {
    /// rustc followed its calls, so it makes none to what rustc found unused.
    Runs,
    /// It may be dead code that has to stay. Any method that it names has to stay too.
    Compiles,
}

struct Search<'a> {
    tree: &'a Tree<'a>,
    resolver: &'a Resolver<'a>,
    level: PruneLevel,
    is_unused: Vec<bool>,
    live: Vec<Option<Life>>,
    /// Live nodes whose mentions are still to be looked up in a module.
    pending: Vec<(Id, Id, Life)>,
    queued: HashSet<(Id, Id, Life)>,
    /// The members that have been called, by the part that may own them.
    calls: HashMap<(CrateId, &'a str), Life>,
    calls_made: HashSet<(Id, &'a str, Life)>,
    /// The members that live impls define, which their traits then have to declare.
    defined: HashSet<&'a str>,
    /// The modules that have live code.
    entered: HashSet<Id>,
    /// The paths of the modules that each module passes to macros.
    passed_modules: HashMap<Id, BTreeSet<Vec<&'a str>>>,
    /// The paths that start with a macro's variable, each with the module that calls the macro.
    open_paths: Vec<(&'a Mention<'a>, Id, Life)>,
    trait_names: HashMap<&'a str, BTreeSet<&'a str>>,
    foreign_names: BTreeSet<&'a str>,
}

impl<'a> Search<'a> {
    fn mark(&mut self, id: Id, life: Life) {
        let node = &self.tree.nodes[id];
        let life = match node.kind {
            // rustc judges these by all the code, dead or not.
            Kind::Import(_) | Kind::Rule if self.is_unused[id] => return,
            Kind::Module | Kind::Use | Kind::Import(_) => Life::Runs,
            // What is dead in these stays, and rustc does not report it as theirs.
            Kind::MacroCall => Life::Compiles,
            Kind::Member if node.name.starts_with('_') => Life::Compiles,
            _ if self.is_unused[id] => Life::Compiles,
            _ => life,
        };
        if self.live[id] < Some(life) {
            self.live[id] = Some(life);
            if !matches!(node.kind, Kind::Rule) {
                self.queue(id, node.module, life);
            }
            self.mark(node.parent, Life::Runs);
        }
    }

    fn queue(&mut self, id: Id, module: Id, life: Life) {
        if self.queued.insert((id, module, life)) {
            self.pending.push((id, module, life));
        }
    }

    fn visit(&mut self, id: Id, module: Id, life: Life) {
        let node = &self.tree.nodes[id];
        match &node.kind {
            Kind::Import(import) => {
                for namespace in &NAMESPACES[..if import.is_glob() { 1 } else { 3 }] {
                    self.keep(&self.resolver.import(id, *namespace), life);
                }
            }
            Kind::Module | Kind::Use | Kind::Macro => {}
            _ => self.enter(module),
        }
        let owner = &self.tree.nodes[node.parent];
        if matches!(owner.kind, Kind::Impl) && owner.tokens.iter().any(|token| token.text == "for")
        {
            self.defined.insert(node.name);
        }
        self.defined.extend(&node.mentions.defined);
        for mention in &node.mentions.paths {
            if mention.follows_variable && self.level == PruneLevel::Usual {
                self.open_paths.push((mention, module, life));
            } else {
                self.mention(mention, module, life);
            }
        }
        let is_importing_call: bool =
            matches!(node.kind, Kind::MacroCall) && node.hidden.has_own_scopes;
        for &member in &node.mentions.members {
            if !(is_importing_call && self.is_crate(&[member], module)) {
                self.call(member, module, life);
            }
        }
    }

    /// A macro that passes on the crate `gcd` does not mean each function and method of that name.
    fn is_crate(&self, path: &[&'a str], module: Id) -> bool {
        let meaning = self.resolver.path(module, path, Namespace::Type);
        self.level == PruneLevel::Usual
            && !meaning.is_guessed
            && meaning.targets.iter().any(|&id| self.tree.is_crate(id))
    }

    /// Keeps every import from outside the bundle that is in scope: any may be a trait in use.
    fn enter(&mut self, module: Id) {
        if !self.entered.insert(module) {
            return;
        }
        for name in self.foreign_names.clone().into_iter().chain([UNLISTED]) {
            let meaning = self.resolver.name(module, name, Namespace::Type);
            if meaning.is_foreign || (name == UNLISTED && meaning.may_be_foreign) {
                self.keep_imports(&meaning);
            }
        }
    }

    /// A variable before `::name` holds a type, whose members go by their names, or a module that the
    /// caller passed.
    fn complete_paths(&mut self) {
        for (open, module, life) in self.open_paths.clone() {
            for start in self.passed_modules.get(&module).cloned().unwrap_or_default() {
                let mention = Mention::new([&start, &open.path[1..]].concat(), open.usage);
                let exists = |&kind: &Namespace| {
                    !self.resolver.path(module, &mention.path, kind).targets.is_empty()
                };
                if NAMESPACES.iter().any(exists) {
                    self.mention(&mention, module, life);
                }
            }
        }
    }

    fn mention(&mut self, Mention { path, usage, .. }: &Mention<'a>, module: Id, life: Life) {
        let namespaces = match usage {
            Usage::Plain => &NAMESPACES[..2],
            Usage::MacroCall => &NAMESPACES[2..],
            Usage::Import | Usage::Passed => &NAMESPACES,
        };
        let nodes = &self.tree.nodes;
        let is_passed_crate: bool =
            namespaces.len() == NAMESPACES.len() && self.is_crate(path, module);
        for &namespace in namespaces {
            let mut meaning = self.resolver.path(module, path, namespace);
            if is_passed_crate && meaning.is_guessed {
                continue;
            }
            // A variable may have a module's name, but a module is never an expression.
            let is_module = |&id: &Id| matches!(nodes[id].kind, Kind::Module | Kind::Refused);
            if *usage == Usage::Passed && meaning.targets.iter().any(is_module) {
                self.passed_modules.entry(module).or_default().insert(path.clone());
            }
            if path.len() == 1
                && *usage != Usage::Import
                && namespace == Namespace::Type
                && !meaning.targets.is_empty()
            {
                let is_passed_module =
                    |&id: &Id| *usage == Usage::Passed && !self.tree.is_crate(id);
                if meaning.targets.iter().all(|id| is_module(id) && !is_passed_module(id)) {
                    continue;
                }
            }
            if self.level >= PruneLevel::AnyNamesake {
                for &word in path {
                    meaning.absorb(self.resolver.path(module, &[ANY_MODULE, word], namespace));
                }
            }
            self.keep(&meaning, life);
            if namespace == Namespace::Macro && *usage != Usage::Import {
                for &id in &meaning.targets {
                    self.expand(id, module, life);
                }
            }
        }
    }

    /// What a macro names is looked up where it is called.
    fn expand(&mut self, id: Id, module: Id, life: Life) {
        let node = &self.tree.nodes[id];
        self.queue(id, module, life);
        for &rule in node.children.iter().filter(|_| matches!(node.kind, Kind::Macro)) {
            if !self.is_unused[rule] {
                self.mark(rule, life);
                self.queue(rule, module, life);
            }
        }
    }

    fn keep(&mut self, meaning: &Meaning, life: Life) {
        meaning.targets.iter().chain(&meaning.via).for_each(|&id| self.mark(id, life));
    }

    fn keep_imports(&mut self, meaning: &Meaning) {
        let is_import = |id: &&Id| matches!(self.tree.nodes[**id].kind, Kind::Import(_));
        let imports: Vec<Id> = meaning.via.iter().filter(is_import).copied().collect();
        imports.into_iter().for_each(|id| self.mark(id, Life::Runs));
    }

    fn call(&mut self, member: &'a str, module: Id, life: Life) {
        if !self.calls_made.insert((module, member, life)) {
            return;
        }
        for &part in &self.tree.visible[&self.tree.nodes[module].part] {
            let known = self.calls.entry((part, member)).or_insert(life);
            *known = life.max(*known);
        }
        // A trait is used without being named, so it lives if it is in scope here.
        for name in self.trait_names.get(member).cloned().unwrap_or_default() {
            let meaning = self.resolver.name(module, name, Namespace::Type);
            if meaning.targets.iter().any(|&id| life == Life::Compiles || !self.is_unused[id]) {
                self.keep(&meaning, life);
            }
        }
    }

    /// The rule's node, if the rule gives it more life than it has.
    fn due(&self, rule: &Rule) -> Option<(Id, Life)> {
        let (id, node) = (rule.node, &self.tree.nodes[rule.node]);
        let mut life = Life::Runs;
        for any_of in &rule.needs {
            life = life.max(any_of.iter().filter_map(|&other| self.live[other]).max()?);
        }
        if rule.needs_call {
            let call = self.calls.get(&(node.part, node.name)).copied();
            let call = call.filter(|&caller| caller == Life::Compiles || !self.is_unused[id]);
            let is_declaration = matches!(self.tree.nodes[node.parent].kind, Kind::Trait);
            let is_defined = is_declaration && self.defined.contains(node.name);
            life = life.max(call.or(is_defined.then_some(Life::Runs))?);
        }
        let is_barred = matches!(node.kind, Kind::Rule) && self.is_unused[id];
        (self.live[id] < Some(life) && !is_barred).then_some((id, life))
    }
}

fn unused_nodes(tree: &Tree, whole: &[CrateId], unused: &Unused) -> Vec<bool> {
    let is_unused = |(id, node): (Id, &Node)| {
        let places = match node.kind {
            Kind::Import(_) if tree.is_inner(id) => return false,
            Kind::Import(_) => &unused.imports,
            _ => &unused.code,
        };
        !whole.contains(&node.part) && places.contains(&(node.part, node.name_end))
    };
    let mut found: Vec<bool> = tree.nodes.iter().enumerate().map(is_unused).collect();
    // A macro cannot be left with no rule.
    for node in tree.nodes.iter().filter(|node| matches!(node.kind, Kind::Macro)) {
        if let Some(&first) = node.children.first() {
            found[first] &= node.children.iter().any(|&rule| !found[rule]);
        }
    }
    found
}

/// For each member's name, the names that a trait with it may be in scope by. Then the names of the
/// imports that lead out of the bundle.
fn names_of_traits<'a>(
    resolver: &Resolver<'a>,
) -> (HashMap<&'a str, BTreeSet<&'a str>>, BTreeSet<&'a str>) {
    let nodes = &resolver.tree.nodes;
    let (mut by_member, mut foreign) = (HashMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
    for (id, node) in nodes.iter().enumerate() {
        let (names, owners) = match &node.kind {
            Kind::Import(import) if !import.is_glob() => {
                let meaning = resolver.import(id, Namespace::Type);
                let is_unlisted = meaning.may_be_foreign && meaning.targets.is_empty();
                foreign.extend((meaning.is_foreign || is_unlisted).then_some(node.name));
                (vec![node.name], meaning.targets)
            }
            Kind::MacroCall => (node.hidden.names.clone(), vec![id]),
            _ => (vec![node.name], vec![id]),
        };
        for owner in owners.into_iter().map(|owner| &nodes[owner]) {
            let mut members: Vec<&str> = Vec::new();
            if matches!(owner.kind, Kind::Trait) {
                for member in owner.children.iter().map(|&member| &nodes[member]) {
                    match member.kind {
                        Kind::MacroCall => members.extend(&member.hidden.members),
                        _ => members.push(member.name),
                    }
                }
            } else if owner.hidden.declares_traits {
                members.extend(&owner.hidden.members);
            }
            members
                .into_iter()
                .for_each(|member| by_member.entry(member).or_default().extend(&names));
        }
    }
    (by_member, foreign)
}
