//! Grows the set of live parts from the solution until it is stable.

use super::mentions::{Member, Mention, Usage};
use super::resolve::{Meaning, Resolver};
use super::rules::{Rule, rules};
use super::tree::{Id, Kind, Namespace, Tree};
use crate::Unit;
use crate::source::Origin;
use std::collections::{HashMap, HashSet};

/// Tells for each node whether it lives.
pub fn reach<'a>(resolver: &'a Resolver<'a>, units: &'a [Unit], unused: &'a [Origin]) -> Vec<bool> {
    let (tree, rules) = (resolver.tree, rules(resolver));
    let mut search = Search {
        tree,
        units,
        unused,
        resolver,
        live: vec![false; tree.nodes.len()],
        pending: Vec::new(),
        queued: HashSet::new(),
        calls: HashSet::new(),
        trait_names: trait_names(tree),
    };
    (0..tree.nodes.len()).filter(|&id| tree.nodes[id].unit == 0).for_each(|id| search.mark(id));
    while !search.pending.is_empty() {
        while let Some((id, module)) = search.pending.pop() {
            search.visit(id, module);
        }
        let due: Vec<Id> =
            rules.iter().filter(|rule| search.is_due(rule)).map(|rule| rule.node).collect();
        due.into_iter().for_each(|id| search.mark(id));
    }
    search.live
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Caller {
    Solution,
    Library,
}

struct Search<'a> {
    tree: &'a Tree<'a>,
    units: &'a [Unit<'a>],
    unused: &'a [Origin],
    resolver: &'a Resolver<'a>,
    live: Vec<bool>,
    /// Live nodes whose mentions are still to be looked up in a module.
    pending: Vec<(Id, Id)>,
    queued: HashSet<(Id, Id)>,
    /// The members that have been called, by the unit that may own them.
    calls: HashSet<(Caller, usize, Member<'a>)>,
    trait_names: HashMap<&'a str, Vec<(Id, &'a str)>>,
}

impl<'a> Search<'a> {
    fn mark(&mut self, id: Id) {
        if !std::mem::replace(&mut self.live[id], true) {
            self.queue(id, self.tree.nodes[id].module);
            self.mark(self.tree.nodes[id].parent);
        }
    }

    fn queue(&mut self, id: Id, module: Id) {
        if self.queued.insert((id, module)) {
            self.pending.push((id, module));
        }
    }

    fn visit(&mut self, id: Id, module: Id) {
        let node = &self.tree.nodes[id];
        if matches!(&node.kind, Kind::Import(import) if import.is_glob()) {
            self.keep(self.resolver.import(id, Namespace::Type), module);
        }
        node.mentions
            .paths
            .iter()
            .for_each(|mention| self.mention(mention, module, node.mentions.calls_its_arguments));
        node.mentions.members.iter().for_each(|&member| self.call(member, module));
    }

    fn mention(&mut self, mention: &Mention<'a>, module: Id, beside_open_macro: bool) {
        let namespaces: &[Namespace] = match mention.usage {
            Usage::Plain => &[Namespace::Type, Namespace::Value],
            Usage::Import => &[Namespace::Type, Namespace::Value, Namespace::Macro],
            Usage::Macro(_) => &[Namespace::Macro],
        };
        for &namespace in namespaces {
            let meaning = self.resolver.path(module, &mention.path, namespace);
            let nodes = &self.tree.nodes;
            // A variable may have a module's name, but a module is never an expression.
            let is_module = |&id: &Id| matches!(nodes[id].kind, Kind::Module);
            if mention.usage == Usage::Plain
                && mention.path.len() == 1
                && meaning.targets.iter().any(is_module)
            {
                continue;
            }
            if let Usage::Macro(words) = &mention.usage {
                if beside_open_macro
                    || meaning.targets.iter().any(|&id| nodes[id].mentions.calls_its_arguments)
                {
                    words.iter().for_each(|&word| self.call((word, None), module));
                }
                // What a macro names without `$crate` is looked up where it is called.
                meaning.targets.iter().for_each(|&id| self.queue(id, module));
            }
            self.keep(meaning, module);
        }
    }

    fn keep(&mut self, meaning: Meaning<'a>, module: Id) {
        meaning.targets.iter().chain(&meaning.via).for_each(|&id| self.mark(id));
        meaning.members.into_iter().for_each(|name| self.call((name, None), module));
    }

    fn call(&mut self, member: Member<'a>, module: Id) {
        let unit = self.tree.nodes[module].unit;
        self.record_call(if unit == 0 { Caller::Solution } else { Caller::Library }, member, unit);
        // A trait is used without being named, so it lives if it is in scope here.
        for (owner, name) in self.trait_names.get(member.0).cloned().unwrap_or_default() {
            let meaning = self.resolver.path(module, &[name], Namespace::Type);
            if meaning.targets.contains(&owner) {
                meaning.targets.iter().chain(&meaning.via).for_each(|&id| self.mark(id));
            }
        }
    }

    /// A crate can call its own methods and those of the crates below it.
    fn record_call(&mut self, caller: Caller, member: Member<'a>, unit: usize) {
        if self.calls.insert((caller, unit, member)) {
            let units = self.units;
            let below = (1..units.len())
                .filter(|&other| units[unit].uses.contains(&&*units[other].krate.name));
            below.for_each(|other| self.record_call(caller, member, other));
        }
    }

    fn is_due(&self, rule: &Rule<'a>) -> bool {
        let unit = self.tree.nodes[rule.node].unit;
        let is_called = |(name, count): Member<'a>| {
            let by = |caller: Caller| {
                [count, None].iter().any(|&n| self.calls.contains(&(caller, unit, (name, n))))
            };
            by(Caller::Library) || (by(Caller::Solution) && !self.is_known_unused(rule.node))
        };
        !self.live[rule.node]
            && rule.needs.iter().all(|&id| self.live[id])
            && rule.call.is_none_or(is_called)
    }

    fn is_known_unused(&self, member: Id) -> bool {
        let node = &self.tree.nodes[member];
        let name = node.tokens.iter().find(|token| token.name() == node.name);
        let origin = name.and_then(|name| self.units[node.unit].source.origin(name.start));
        origin.is_some_and(|origin| self.unused.contains(origin))
    }
}

/// For each method name, the traits that have it, under every name that they may be in scope by.
fn trait_names<'a>(tree: &'a Tree<'a>) -> HashMap<&'a str, Vec<(Id, &'a str)>> {
    let renames: Vec<(&str, &str)> = tree
        .nodes
        .iter()
        .filter_map(|node| match &node.kind {
            Kind::Import(import) if import.rename.is_some() => {
                Some((import.path().pop()?, node.name))
            }
            _ => None,
        })
        .collect();
    let mut table: HashMap<&str, Vec<(Id, &str)>> = HashMap::new();
    for (id, node) in tree.nodes.iter().enumerate() {
        let (mut names, methods) = match &node.kind {
            Kind::Trait => (
                vec![node.name],
                node.children.iter().map(|&member| tree.nodes[member].name).collect(),
            ),
            Kind::MacroCall(generated) => (generated.names.clone(), generated.methods.clone()),
            _ => continue,
        };
        let aliases: Vec<&str> =
            renames.iter().filter(|(old, _)| names.contains(old)).map(|&(_, new)| new).collect();
        names.extend(aliases);
        for method in methods {
            table.entry(method).or_default().extend(names.iter().map(|&name| (id, name)));
        }
    }
    table
}
