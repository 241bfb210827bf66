//! When the nodes that nothing names, such as impls and methods, have to live.

use super::PruneLevel;
use super::needs::{Named, names_in, trait_of, types_in};
use crate::assembly::Assembly;
use crate::crates::CrateId;
use crate::names::header::Header;
use crate::names::mentions::Mentions;
use crate::names::resolve::Resolver;
use crate::names::tree::{Id, Kind, Namespace, Node};
use crate::syntax::tokens::Token;

/// `node` lives once some node of each list in `needs` does, and it is called if `needs_call`.
pub struct Rule {
    pub node: Id,
    pub needs: Vec<Vec<Id>>,
    pub needs_call: bool,
}

impl Rule {
    pub fn after(node: Id, needs: Vec<Vec<Id>>) -> Self {
        Self { node, needs, needs_call: false }
    }
}

pub(super) fn rules(assembly: &Assembly, resolver: &Resolver, level: PruneLevel) -> Vec<Rule> {
    let nodes = &resolver.tree.nodes;
    let mut rules = Vec::new();
    for (id, node) in nodes.iter().enumerate() {
        let hidden = &node.hidden;
        // The impls in it stay whole, so their traits have to declare what they define.
        if !hidden.traits.is_empty() {
            let traits: Vec<&[Token]> = [&hidden.traits[..], &hidden.passed].concat();
            let declared =
                declarations(resolver, node.module, &traits, &hidden.members).into_iter();
            rules.extend(declared.map(|member| Rule::after(member, vec![vec![id]])));
        }
        if node.owner == CrateId::Solution {
            continue;
        }
        // A published crate acts only on the programs that use it.
        let top = assembly
            .krate(node.owner)
            .is_published()
            .then(|| vec![resolver.tree.roots[&node.owner]]);
        rules.extend(hidden.is_linked.then(|| Rule::after(id, top.into_iter().collect())));
        rules.extend(
            hidden.impls.iter().map(|header| Rule::after(id, needs(resolver, node, header, level))),
        );
        let lives_with_parent = match node.kind {
            Kind::Unnamed => true,
            Kind::MacroCall => {
                let is_silent = hidden.impls.is_empty() && hidden.names.is_empty();
                node.parent != node.module
                    || hidden.has_own_scopes
                    || (is_silent && hidden.macros.is_empty())
            }
            Kind::Member if matches!(nodes[node.parent].kind, Kind::Trait) => {
                rules.push(Rule { node: id, needs: vec![vec![node.parent]], needs_call: true });
                false
            }
            Kind::Impl => {
                rules.extend(impl_rules(resolver, id, level));
                false
            }
            _ => false,
        };
        rules.extend(lives_with_parent.then(|| Rule::after(id, vec![vec![node.parent]])));
    }
    rules
}

/// A trait's impl lives with the types and traits in its header. An inherent impl lives through
/// its members.
fn impl_rules(resolver: &Resolver, id: Id, level: PruneLevel) -> Vec<Rule> {
    let nodes = &resolver.tree.nodes;
    let node = &nodes[id];
    let header: Header = node.impl_header().unwrap_or_default();
    let needs = needs(resolver, node, &header, level);
    let is_member = |member: &Id| matches!(nodes[*member].kind, Kind::Member);
    if header.trait_.is_empty() {
        let by_call =
            |node: &Id| Rule { node: *node, needs: needs.clone(), needs_call: is_member(node) };
        return node.children.iter().map(by_call).collect();
    }

    let mut rules = vec![Rule::after(id, needs)];
    let traits: Vec<Id> = trait_of(&header, resolver, node.module).unwrap_or_default();
    for &child in &node.children {
        let Node { name, hidden, module, .. } = &nodes[child];
        let names: &[&str] = if is_member(&child) { &[name] } else { &hidden.members };
        let declared: Vec<Id> = declarations(resolver, *module, &[header.trait_], names);
        let is_declared = |holder: &Id| declared.iter().any(|&id| nodes[id].parent == *holder);
        if is_member(&child) && !traits.is_empty() && traits.iter().all(is_declared) {
            // It goes only together with the trait's own member, so no default can take its place.
            rules.push(Rule::after(child, vec![vec![id], declared]));
        } else {
            rules.push(Rule::after(child, vec![vec![id]]));
            rules.extend(declared.into_iter().map(|member| Rule::after(member, vec![vec![child]])));
        }
    }
    rules
}

/// The members with some names, of the traits that some tokens name.
fn declarations<'a>(
    resolver: &Resolver<'a>,
    module: Id,
    traits: &[&[Token<'a>]],
    names: &[&str],
) -> Vec<Id> {
    let nodes = &resolver.tree.nodes;
    let paths = traits.iter().flat_map(|tokens| Mentions::of(tokens).paths);
    let named = paths.flat_map(|m| resolver.path(module, &m.path, Namespace::Type).targets);
    let traits = named.map(|id| &nodes[id]).filter(|named| matches!(named.kind, Kind::Trait));
    let is_defined =
        |id: &Id| matches!(nodes[*id].kind, Kind::Member) && names.contains(&nodes[*id].name);
    traits.flat_map(|named| &named.children).copied().filter(is_defined).collect()
}

/// What an impl in `node` cannot apply without.
fn needs<'a>(
    resolver: &Resolver<'a>,
    node: &Node<'a>,
    header: &Header<'a>,
    level: PruneLevel,
) -> Vec<Vec<Id>> {
    let mut names = names_in(header, resolver, node.module);
    let mut certain: Vec<Vec<Id>> = names.iter().filter_map(Named::certain).collect();
    // rustc may infer a type from the only impl that fits, and then nothing else names the type.
    if level > PruneLevel::Usual {
        certain.truncate(1);
    }
    let own_crate: Vec<Id> = vec![resolver.tree.roots[&node.owner]];
    if !certain.is_empty() {
        return [certain, vec![own_crate]].concat();
    }
    // By the orphan rule it names something of its crate, in its header or through an argument.
    names.extend(
        node.hidden.passed.iter().flat_map(|tokens| types_in(tokens, resolver, node.module)),
    );
    let candidates = Named::all(&names).filter(|candidates| !candidates.is_empty());
    candidates.into_iter().chain([own_crate]).collect()
}
