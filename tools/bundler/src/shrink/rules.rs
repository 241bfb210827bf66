//! When the nodes that nothing names, such as impls and methods, have to live.

use super::PruneLevel;
use super::needs::{Reader, Targets};
use super::uses::Uses;
use crate::crates::CrateId;
use crate::names::{Header, Id, Mentions, Namespace, Node, NodeKind, Resolver};
use crate::syntax::tokens::Token;

/// `node` lives once some node of each list in `needs` does, and it is called if `needs_call`.
pub struct KeepRule {
    pub node: Id,
    pub needs: Vec<Vec<Id>>,
    pub needs_call: bool,
}

impl KeepRule {
    pub fn after(node: Id, needs: Vec<Vec<Id>>) -> Self {
        Self { node, needs, needs_call: false }
    }

    fn with(node: Id, other: Id) -> Self {
        Self::after(node, vec![vec![other]])
    }
}

pub(super) fn rules(resolver: &Resolver, uses: &Uses, level: PruneLevel) -> Vec<KeepRule> {
    let nodes = &resolver.tree.nodes;
    let mut rules: Vec<KeepRule> =
        uses.edges.iter().map(|&(by, used)| KeepRule::with(used, by)).collect();
    for (id, node @ &Node { ref hidden, parent, module, .. }) in nodes.iter().enumerate() {
        // The impls in it stay whole, so their traits have to declare what they define.
        if !hidden.traits.is_empty() {
            let traits: Vec<&[Token]> = [&hidden.traits[..], &hidden.passed].concat();
            let declared: Vec<Id> = declarations(resolver, node, &traits, &hidden.members);
            rules.extend(declared.into_iter().map(|member| KeepRule::with(member, id)));
        }
        if node.owner == CrateId::Solution {
            continue;
        }
        // A published crate acts only on the programs that use it.
        let is_published: bool = resolver.tree.assembly.krate(node.owner).is_published();
        let top: Id =
            resolver.tree.roots[if is_published { &node.owner } else { &CrateId::Solution }];
        rules.extend(hidden.is_linked.then(|| KeepRule::with(id, top)));
        for header in &hidden.impls {
            rules.push(KeepRule::after(id, needs(resolver, node, header, level)));
        }
        let is_silent: bool =
            hidden.impls.is_empty() && hidden.names.is_empty() && hidden.macros.is_empty();
        match node.kind {
            NodeKind::Unnamed => rules.push(KeepRule::with(id, parent)),
            NodeKind::MacroCall if parent != module || hidden.has_own_scopes || is_silent => {
                rules.push(KeepRule::with(id, parent));
            }
            // `Trait::member` is reported as the member alone, so nothing else may keep its trait.
            NodeKind::Member if nodes[parent].kind == NodeKind::Trait => {
                let needs = Vec::from_iter((!uses.by_macros.contains(&id)).then(|| vec![parent]));
                rules.push(KeepRule { node: id, needs, needs_call: true });
            }
            NodeKind::Impl => rules.extend(impl_rules(resolver, id, level)),
            _ => {}
        }
    }
    rules
}

/// A trait's impl lives with the types and traits in its header. An inherent impl lives through
/// its members.
fn impl_rules(resolver: &Resolver, id: Id, level: PruneLevel) -> Vec<KeepRule> {
    let (nodes, node) = (&resolver.tree.nodes, &resolver.tree.nodes[id]);
    let header: Header = node.impl_header().unwrap_or_default();
    let needs = needs(resolver, node, &header, level);
    let is_member = |member: Id| nodes[member].kind == NodeKind::Member;
    if header.trait_.is_empty() {
        let by_call =
            |&node: &Id| KeepRule { node, needs: needs.clone(), needs_call: is_member(node) };
        return node.children.iter().map(by_call).collect();
    }

    let mut rules = vec![KeepRule::after(id, needs)];
    let named: Vec<Targets> = Reader::new(resolver, node.module).names(header.trait_);
    let traits: Vec<Id> = named.first().and_then(Targets::certain).unwrap_or_default();
    for &child in &node.children {
        let declared = declarations(resolver, node, &[header.trait_], nodes[child].member_names());
        let is_declared = |holder: &Id| declared.iter().any(|&id| nodes[id].parent == *holder);
        if is_member(child) && !traits.is_empty() && traits.iter().all(is_declared) {
            // It goes only together with the trait's own member, so no default can take its place.
            rules.push(KeepRule::after(child, vec![vec![id], declared]));
        } else {
            rules.push(KeepRule::with(child, id));
            rules.extend(declared.into_iter().map(|member| KeepRule::with(member, child)));
        }
    }
    rules
}

/// The members with some names, of the traits that some tokens in `node` name.
fn declarations(resolver: &Resolver, node: &Node, traits: &[&[Token]], names: &[&str]) -> Vec<Id> {
    let nodes = &resolver.tree.nodes;
    let paths = traits.iter().flat_map(|tokens| Mentions::of(tokens).paths);
    let named = paths.flat_map(|m| resolver.path(node.module, &m.path, Namespace::Type).targets);
    let traits = named.map(|id| &nodes[id]).filter(|named| named.kind == NodeKind::Trait);
    let is_wanted =
        |&id: &Id| nodes[id].kind == NodeKind::Member && names.contains(&nodes[id].name);
    traits.flat_map(|named| &named.children).copied().filter(is_wanted).collect()
}

/// What an impl in `node` cannot apply without.
fn needs(resolver: &Resolver, node: &Node, header: &Header, level: PruneLevel) -> Vec<Vec<Id>> {
    let reader = Reader::new(resolver, node.module);
    let mut names: Vec<Targets> = reader.header(header);
    let mut certain: Vec<Vec<Id>> = names.iter().filter_map(Targets::certain).collect();
    // rustc may infer a type from the only impl that fits, and then nothing else names the type.
    if level > PruneLevel::Usual {
        certain.truncate(1);
    }
    let own_crate: Vec<Id> = vec![resolver.tree.roots[&node.owner]];
    if !certain.is_empty() {
        return [certain, vec![own_crate]].concat();
    }
    // By the orphan rule it names something of its crate, in its header or through an argument.
    names.extend(node.hidden.passed.iter().flat_map(|tokens| reader.arguments(tokens)));
    let candidates = Targets::all(&names).filter(|candidates| !candidates.is_empty());
    candidates.into_iter().chain([own_crate]).collect()
}
