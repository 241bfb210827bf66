//! Grows the set of live nodes from the solution until it is stable.
//!
//! Much code still compiles without something that it used, and then does something else. So unless
//! rustc has reported on both a name and its target, the name keeps all that it could mean.

use super::rules::{KeepRule, rules};
use super::uses::{Report, Uses};
use super::{Attempt, PruneLevel};
use crate::crates::CrateId;
use crate::names::{
    ANY_MODULE, Id, Meaning, Mention, NAMESPACES, Namespace, Node, NodeKind, Resolver, Tree,
    UNLISTED, UsedAs,
};
use crate::syntax::tokens::range_of;
use std::collections::{BTreeSet, HashMap, HashSet};

/// Tells for each node whether it lives.
pub(super) fn reach(tree: &Tree, attempt: Attempt, uses: &Uses) -> Vec<bool> {
    let Attempt { level, options } = attempt;
    let keeps_own: bool = level == PruneLevel::OwnCratesWhole && uses.seen.is_empty();
    let resolver = &Resolver::new(tree);
    let (trait_names, foreign_names) = names_of_traits(resolver);
    let mut search = Marker {
        tree,
        resolver,
        level,
        uses,
        rules: rules(resolver, uses, level),
        live: vec![false; tree.nodes.len()],
        pending: Vec::new(),
        queued: HashSet::new(),
        calls: HashSet::new(),
        calls_made: HashSet::new(),
        entered: HashSet::new(),
        trait_names,
        foreign_names,
    };
    for (id, node) in tree.nodes.iter().enumerate() {
        let krate = tree.assembly.krate(node.owner);
        let is_whole: bool = options.keeps(krate) || (keeps_own && krate.is_users());
        if is_whole || node.owner == CrateId::Solution {
            search.mark(id);
        }
    }
    loop {
        while let Some((id, site)) = search.pending.pop() {
            search.visit(id, site);
        }
        let due: Vec<Id> =
            search.rules.iter().filter(|r| search.is_due(r)).map(|r| r.node).collect();
        if due.is_empty() {
            break;
        }
        due.into_iter().for_each(|id| search.mark(id));
    }

    // A macro that is imported and never called still needs a rule.
    let mut live: Vec<bool> = search.live;
    for (id, node) in tree.nodes.iter().enumerate() {
        if node.kind == NodeKind::Macro && !node.children.iter().any(|&rule| live[rule]) {
            let length = |rule: &&Id| range_of(tree.nodes[**rule].tokens).len();
            node.children.iter().min_by_key(length).into_iter().for_each(|&r| live[r] = live[id]);
        }
    }
    live
}

/// Where a node's names are looked up. For a macro's rule, that is where it is called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LookupSite {
    module: Id,
    report: Report,
}

impl LookupSite {
    fn at_most(self, report: Report) -> Self {
        Self { report: self.report.min(report), ..self }
    }

    fn for_usage(self, usage: UsedAs) -> Self {
        if usage == UsedAs::Passed { self.at_most(Report::InMacro) } else { self }
    }
}

struct Marker<'a> {
    tree: &'a Tree<'a>,
    resolver: &'a Resolver<'a>,
    level: PruneLevel,
    uses: &'a Uses,
    rules: Vec<KeepRule>,
    live: Vec<bool>,
    /// The live nodes whose names are still to be looked up.
    pending: Vec<(Id, LookupSite)>,
    queued: HashSet<(Id, LookupSite)>,
    /// The names of the members that are called, by the crate that may own them.
    calls: HashSet<(CrateId, &'a str, Report)>,
    calls_made: HashSet<(LookupSite, &'a str)>,
    /// The modules that have live code.
    entered: HashSet<Id>,
    trait_names: HashMap<&'a str, BTreeSet<&'a str>>,
    foreign_names: BTreeSet<&'a str>,
}

impl<'a> Marker<'a> {
    fn mark(&mut self, id: Id) {
        if !std::mem::replace(&mut self.live[id], true) {
            let node = &self.tree.nodes[id];
            // The names in a macro's rule mean nothing until it is expanded.
            if node.kind != NodeKind::Rule {
                self.queue(id, LookupSite { module: node.module, report: Report::All });
            }
            self.mark(node.parent);
        }
    }

    fn queue(&mut self, id: Id, site: LookupSite) {
        let site: LookupSite =
            if self.uses.seen.contains(&id) { site } else { site.at_most(Report::Nothing) };
        if self.queued.insert((id, site)) {
            self.pending.push((id, site));
        }
    }

    fn visit(&mut self, id: Id, site: LookupSite) {
        let node = &self.tree.nodes[id];
        match &node.kind {
            NodeKind::Import(import) => {
                for &namespace in &NAMESPACES[..if import.is_glob() { 1 } else { 3 }] {
                    self.keep(&self.resolver.import(id, namespace), Report::Nothing);
                }
            }
            NodeKind::Module | NodeKind::Use | NodeKind::Macro => {}
            _ => {
                self.enter(site.module);
                // std's `write!` calls this, under whatever name it is imported.
                self.call("write_fmt", site.for_usage(UsedAs::Passed));
            }
        }
        for mention in &node.mentions.paths {
            self.mention(mention, site.for_usage(mention.usage));
        }
        for &(member, usage) in &node.mentions.members {
            self.call(member, site.for_usage(usage));
        }
    }

    /// Keeps every import from outside the bundle that is in scope: any may be a trait in use.
    fn enter(&mut self, module: Id) {
        if !self.entered.insert(module) {
            return;
        }
        let nodes = &self.tree.nodes;
        for name in self.foreign_names.clone().into_iter().chain([UNLISTED]) {
            let meaning = self.resolver.name(module, name, Namespace::Type);
            if meaning.is_foreign || (meaning.may_be_foreign && meaning.targets.is_empty()) {
                let imports = meaning.via.iter().filter(|&&id| nodes[id].import().is_some());
                imports.for_each(|&id| self.mark(id));
            }
        }
    }

    fn mention(&mut self, Mention { path, usage }: &Mention<'a>, site: LookupSite) {
        let namespaces = match usage {
            UsedAs::Plain => &NAMESPACES[..2],
            UsedAs::MacroCall => &NAMESPACES[2..],
            UsedAs::Import | UsedAs::Passed => &NAMESPACES,
        };
        for &namespace in namespaces {
            let mut meaning = self.resolver.path(site.module, path, namespace);
            // A variable may have a module's name, but a module is never an expression.
            let is_module = |&id: &Id| self.tree.nodes[id].kind == NodeKind::Module;
            let is_variable: bool = path.len() == 1 && *usage == UsedAs::Plain;
            if is_variable && !meaning.targets.is_empty() && meaning.targets.iter().all(is_module) {
                continue;
            }
            for &word in path.iter().filter(|_| self.level >= PruneLevel::AnyNamesake) {
                meaning.absorb(self.resolver.path(site.module, &[ANY_MODULE, word], namespace));
            }
            self.keep(&meaning, site.report);
            if namespace == Namespace::Macro && *usage != UsedAs::Import {
                let inside: LookupSite = site.at_most(Report::InMacro);
                meaning.targets.iter().for_each(|&id| self.expand(id, inside));
            }
        }
    }

    /// What a macro names is looked up where it is called.
    fn expand(&mut self, id: Id, site: LookupSite) {
        self.queue(id, site);
        let node = &self.tree.nodes[id];
        for &rule in node.children.iter().filter(|_| node.kind == NodeKind::Macro) {
            if !self.uses.decide(self.tree, rule, site.report) {
                self.mark(rule);
                self.queue(rule, site);
            } else if self.uses.edges.contains(&(id, rule)) {
                self.queue(rule, site);
            }
        }
    }

    /// A target that rustc reports on is left to its edges. The way to it is needed only if it lives.
    fn keep(&mut self, meaning: &Meaning, report: Report) {
        let is_reported = |id: &Id| self.uses.decide(self.tree, *id, report);
        let (reported, rest): (Vec<Id>, Vec<Id>) =
            meaning.targets.iter().copied().partition(is_reported);
        if reported.is_empty() || !rest.is_empty() || meaning.is_foreign {
            rest.iter().chain(&meaning.via).for_each(|&id| self.mark(id));
        } else {
            let way = meaning.via.iter().filter(|&&id| !self.live[id]);
            self.rules.extend(way.map(|&id| KeepRule::after(id, vec![reported.clone()])));
        }
    }

    fn call(&mut self, member: &'a str, site: LookupSite) {
        if !self.calls_made.insert((site, member)) {
            return;
        }
        let nodes = &self.tree.nodes;
        let visible = &self.tree.visible[&nodes[site.module].owner];
        self.calls.extend(visible.iter().map(|&owner| (owner, member, site.report)));
        // A trait is used without being named, so it lives if it is in scope here.
        for name in self.trait_names.get(member).cloned().unwrap_or_default() {
            let meaning = self.resolver.name(site.module, name, Namespace::Type);
            // It lives through the member that rustc reports. What only has the trait's name stays,
            // since it may hide the trait from a glob.
            let has_member = |id: &Id| nodes[*id].children.iter().any(|&c| nodes[c].name == member);
            let is_reported =
                site.report != Report::Nothing && meaning.targets.iter().any(has_member);
            if !meaning.targets.is_empty() {
                self.keep(&meaning, if is_reported { Report::All } else { Report::Nothing });
            }
        }
    }

    fn is_due(&self, rule: &KeepRule) -> bool {
        let node = &self.tree.nodes[rule.node];
        let is_called = |report: Report| {
            self.calls.contains(&(node.owner, node.name, report))
                && !self.uses.decide(self.tree, rule.node, report)
        };
        !self.live[rule.node]
            && rule.needs.iter().all(|any_of| any_of.iter().any(|&id| self.live[id]))
            && (!rule.needs_call
                || [Report::Nothing, Report::InMacro, Report::All].into_iter().any(is_called))
    }
}

/// For each member's name, the names that a trait with it may be in scope by. Then the names of the
/// imports that lead out of the bundle.
fn names_of_traits<'a>(
    resolver: &Resolver<'a>,
) -> (HashMap<&'a str, BTreeSet<&'a str>>, BTreeSet<&'a str>) {
    let nodes = &resolver.tree.nodes;
    let (mut by_member, mut foreign) = (HashMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
    for (id, node) in nodes.iter().enumerate() {
        let (names, traits) = match &node.kind {
            NodeKind::Import(import) if !import.is_glob() => {
                let meaning = resolver.import(id, Namespace::Type);
                let is_unlisted = meaning.may_be_foreign && meaning.targets.is_empty();
                foreign.extend((meaning.is_foreign || is_unlisted).then_some(node.name));
                (vec![node.name], meaning.targets)
            }
            NodeKind::MacroCall => (node.hidden.names.clone(), [id].into()),
            _ => (vec![node.name], [id].into()),
        };
        for holder in traits.into_iter().map(|holder| &nodes[holder]) {
            let members: Vec<&Node> = match holder.kind {
                NodeKind::Trait => holder.children.iter().map(|&member| &nodes[member]).collect(),
                _ => holder.hidden.declares_traits.then_some(holder).into_iter().collect(),
            };
            for member in members.into_iter().flat_map(Node::member_names) {
                by_member.entry(*member).or_default().extend(&names);
            }
        }
    }
    (by_member, foreign)
}
