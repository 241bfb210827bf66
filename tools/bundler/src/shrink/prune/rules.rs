//! When the parts that nothing names, such as impls and methods, have to live.

use super::needs::{Named, names_in, trait_of, types_in};
use crate::assembly::Assembly;
use crate::crates::CrateId;
use crate::names::header::Header;
use crate::names::resolve::Resolver;
use crate::names::tree::{Id, Kind, Node};

/// `node` lives once some node of each list in `needs` does, and it is called if `needs_call`.
pub struct Rule {
    pub node: Id,
    pub needs: Vec<Vec<Id>>,
    pub needs_call: bool,
}

impl Rule {
    fn after(node: Id, needs: Vec<Vec<Id>>) -> Self {
        Self { node, needs, needs_call: false }
    }
}

pub fn rules(assembly: &Assembly, resolver: &Resolver) -> Vec<Rule> {
    let nodes = &resolver.tree.nodes;
    let mut rules = Vec::new();
    for (id, node) in nodes.iter().enumerate().filter(|(_, node)| node.part != CrateId::Solution) {
        let hidden = &node.hidden;
        // A published crate acts only on the programs that use it.
        let top =
            assembly.krate(node.part).is_published().then(|| vec![resolver.tree.roots[&node.part]]);
        rules.extend(hidden.is_linked.then(|| Rule::after(id, top.into_iter().collect())));
        rules.extend(
            hidden.impls.iter().map(|header| Rule::after(id, needs(resolver, node, header))),
        );
        let lives_with_parent = match node.kind {
            Kind::Unnamed => true,
            // A macro that is imported and never called still needs a rule.
            Kind::Rule => nodes[node.parent].children[0] == id,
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
                rules.extend(impl_rules(resolver, id));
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
fn impl_rules(resolver: &Resolver, id: Id) -> Vec<Rule> {
    let nodes = &resolver.tree.nodes;
    let node = &nodes[id];
    let keyword = node.tokens.iter().position(|token| token.text == "impl").unwrap_or_default();
    let header = Header::parse(&node.tokens[keyword + 1..]);
    let needs = needs(resolver, node, &header);
    let is_member = |member: &Id| matches!(nodes[*member].kind, Kind::Member);
    if header.trait_.is_empty() {
        let by_call =
            |node: &Id| Rule { node: *node, needs: needs.clone(), needs_call: is_member(node) };
        return node.children.iter().map(by_call).collect();
    }

    let mut rules = vec![Rule::after(id, needs)];
    let traits = trait_of(&header, resolver, node.module).unwrap_or_default();
    for &member in node.children.iter().filter(|member| is_member(member)) {
        let declaration = |&owner: &Id| {
            let declared = nodes[owner].children.iter().filter(|other| is_member(other));
            declared.copied().find(|&other| nodes[other].name == nodes[member].name)
        };
        // It goes only together with the trait's own member, so no default can take its place.
        let declarations: Option<Vec<Id>> = traits.iter().map(declaration).collect();
        let declarations = declarations.filter(|declarations| !declarations.is_empty());
        rules.push(Rule::after(member, [vec![id]].into_iter().chain(declarations).collect()));
    }
    rules
}

/// What an impl in `node` cannot apply without.
fn needs<'a>(resolver: &Resolver<'a>, node: &Node<'a>, header: &Header<'a>) -> Vec<Vec<Id>> {
    let mut names = names_in(header, resolver, node.module);
    let certain: Vec<Vec<Id>> = names.iter().filter_map(Named::certain).collect();
    let own_crate: Vec<Id> = vec![resolver.tree.roots[&node.part]];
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
