//! When the parts that nothing names, such as impls and methods, have to live.

use super::mentions::{Member, Mentions};
use super::resolve::Resolver;
use super::tree::{Id, Kind, Namespace, Node};
use crate::tokens::{Token, text_at};

/// `node` lives once all of `needs` do, and `call` has been made if there is one.
pub struct Rule<'a> {
    pub node: Id,
    pub needs: Vec<Id>,
    pub call: Option<Member<'a>>,
}

/// std's common types. Any other import from outside may be a trait that is used without being named.
const NOT_TRAITS: &[&str] = &[
    "BTreeMap",
    "BTreeSet",
    "BinaryHeap",
    "Box",
    "BufReader",
    "BufWriter",
    "Cell",
    "Cycle",
    "Entry",
    "Enumerate",
    "Fuse",
    "HashMap",
    "HashSet",
    "Mutex",
    "MutexGuard",
    "OnceLock",
    "Ordering",
    "Peekable",
    "PhantomData",
    "Pin",
    "RandomState",
    "Range",
    "RangeInclusive",
    "Rc",
    "RefCell",
    "Stdin",
    "StdinLock",
    "String",
    "Vec",
    "VecDeque",
    "Zip",
];

pub fn rules<'a>(resolver: &Resolver<'a>) -> Vec<Rule<'a>> {
    let nodes = &resolver.tree.nodes;
    let mut rules = Vec::new();
    for (id, node) in nodes.iter().enumerate().filter(|(_, node)| node.unit > 0) {
        let with = |needs: Vec<Id>| Rule { node: id, needs, call: None };
        match &node.kind {
            Kind::Unnamed => rules.push(with(vec![node.module])),
            Kind::Import(import) => {
                let may_be_trait =
                    !node.name.starts_with(char::is_lowercase) && !NOT_TRAITS.contains(&node.name);
                let meaning = resolver.import(id, Namespace::Type);
                if (import.is_glob() || may_be_trait)
                    && meaning.is_foreign
                    && meaning.via.iter().all(|&via| via == node.module)
                {
                    rules.push(with(vec![node.module]));
                }
            }
            Kind::Trait => {
                rules.extend(node.children.iter().map(|&member| by_call(nodes, member, vec![id])))
            }
            Kind::Impl => rules.extend(impl_rules(resolver, id)),
            Kind::MacroCall(generated) => {
                for header in &generated.impls {
                    let (trait_, self_type) = split_header(header);
                    let needs =
                        [trait_, self_type].map(|part| local_types(resolver, node, part)).concat();
                    // If the header names nothing of ours, the arguments say what it is for.
                    let passed = local_types(resolver, node, node.tokens);
                    if needs.is_empty() && !passed.is_empty() {
                        rules.extend(passed.into_iter().map(|passed| with(vec![passed])));
                    } else {
                        rules.push(with(needs));
                    }
                }
                if generated.impls.is_empty() && generated.names.is_empty() {
                    rules.push(with(vec![node.module]));
                }
            }
            _ => {}
        }
    }
    rules.iter_mut().for_each(|rule| rule.needs.push(resolver.tree.roots[nodes[rule.node].unit]));
    rules
}

/// A trait's impl lives when the bundle's traits and types in its header all do. An inherent impl
/// lives through its members.
fn impl_rules<'a>(resolver: &Resolver<'a>, id: Id) -> Vec<Rule<'a>> {
    let nodes = &resolver.tree.nodes;
    let node = &nodes[id];
    let (trait_, self_type) = split_header(&node.tokens[..node.tokens.len() - 1]);
    let (traits, types) =
        (local_types(resolver, node, trait_), local_types(resolver, node, self_type));
    if trait_.is_empty() {
        return node.children.iter().map(|&member| by_call(nodes, member, types.clone())).collect();
    }
    let declared: Vec<Id> =
        traits.iter().take(1).flat_map(|&owner| &nodes[owner].children).copied().collect();
    let member_rule = |&member: &Id| {
        let overridden = declared.iter().filter(|&&other| nodes[other].name == nodes[member].name);
        Rule { node: member, needs: overridden.take(1).copied().chain([id]).collect(), call: None }
    };
    let own = Rule { node: id, needs: [traits.as_slice(), &types].concat(), call: None };
    node.children.iter().map(member_rule).chain([own]).collect()
}

fn by_call<'a>(nodes: &[Node<'a>], member: Id, needs: Vec<Id>) -> Rule<'a> {
    let call = match nodes[member].kind {
        Kind::Member { is_optional: true, arguments } => Some((nodes[member].name, arguments)),
        _ => None,
    };
    Rule { node: member, needs, call }
}

/// The trait and the type in `impl<..> Trait for Type where ..`.
fn split_header<'t, 'a>(header: &'t [Token<'a>]) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let mut rest = header.rsplit(|token| token.text == "impl").next().unwrap_or_default();
    let mut depth = 0;
    while depth > 0 || text_at(rest, 0) == "<" {
        let Some((first, after)) = rest.split_first() else { break };
        depth += i32::from(first.text == "<") - i32::from(first.text == ">");
        rest = after;
        if depth == 0 {
            break;
        }
    }
    let rest = rest.split(|token| token.text == "where").next().unwrap_or_default();
    match (0..rest.len())
        .find(|&index| rest[index].text == "for" && text_at(rest, index + 1) != "<")
    {
        Some(index) => (&rest[..index], &rest[index + 1..]),
        None => (&[], rest),
    }
}

/// The bundle's types and traits that some tokens name, with aliases seen through.
fn local_types<'a>(resolver: &Resolver<'a>, node: &Node<'a>, tokens: &[Token<'a>]) -> Vec<Id> {
    let nodes = &resolver.tree.nodes;
    let mut found = Vec::new();
    let mut aliases = Vec::new();
    let mut pending = vec![(node.module, Mentions::of(tokens, true).paths)];
    while let Some((module, mentions)) = pending.pop() {
        for target in
            mentions.iter().flat_map(|m| resolver.path(module, &m.path, Namespace::Type).targets)
        {
            match nodes[target].kind {
                Kind::Module => {}
                Kind::Alias if aliases.contains(&target) => {}
                Kind::Alias => {
                    aliases.push(target);
                    pending.push((nodes[target].module, nodes[target].mentions.paths.clone()));
                }
                _ => found.push(target),
            }
        }
    }
    found
}
