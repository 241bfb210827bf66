//! Asks rustc which item uses which.
//!
//! Each library item is marked `#[deprecated(note = "@its number")]`. rustc then warns of every use,
//! with names and method calls resolved, and the place of the warning is inside the item that makes it.

use super::conditions::Conditions;
use crate::assembly::Place;
use crate::crates::CrateId;
use crate::names::{Id, Node, NodeKind, ROOT, Tree};
use crate::rustc::{Changes, Compiler, Question};
use crate::syntax::{offsets_in, tokens::range_of};
use anyhow::Result;
use std::collections::{BTreeSet, HashSet};

/// Its note stands for the rule that calls it.
const RULE_MACRO: &str =
    "#[deprecated(note = \"@rule\")] macro_rules! NAME { ($($body:tt)*) => { $($body)* } }";
const USUAL_RECURSION_LIMIT: usize = 128;

/// The default is that rustc was not asked.
#[derive(Default)]
pub struct Uses {
    /// From an item to one that it uses, and from a macro to each rule that was expanded.
    pub edges: HashSet<(Id, Id)>,
    /// The nodes that rustc saw in full, so that it reported all that they use.
    pub seen: BTreeSet<Id>,
    /// The items that some macro's rule uses. rustc does not tell for which call, which may be dead.
    pub by_macros: BTreeSet<Id>,
}

/// How much rustc has reported of what some code uses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Report {
    Nothing,
    /// The code is in a macro, or is passed to one.
    InMacro,
    All,
}

impl Uses {
    /// Whether such code uses a node only if there is an edge to it. Otherwise its name decides.
    pub fn decide(&self, tree: &Tree, id: Id, report: Report) -> bool {
        let is_covered: bool =
            report == Report::All || (report == Report::InMacro && !self.by_macros.contains(&id));
        is_covered && is_marked(&tree.nodes[id]) && self.seen.contains(&id)
    }
}

/// There is no answer if the program does not compile under every setting of its conditions.
pub fn ask(tree: &Tree, compiler: &Compiler, conditions: &Conditions) -> Result<Option<Uses>> {
    let mut uses = Uses { seen: seen_nodes(tree, conditions), ..Uses::default() };
    let question: Question = marked(tree, conditions.changes.clone())?;
    let lints = ["--emit=metadata", "--force-warn=deprecated"];
    let answers =
        conditions.under_each(|flags| question.run(compiler, &[&lints, flags].concat()))?;
    let offset_at = offsets_in(&question.text);
    // Each warning starts with `file:line:column:`.
    let place_of = |warning: &str| -> Option<Place> {
        let mut numbers = warning.strip_prefix(&question.file_name)?.split(':').skip(1);
        let mut next = || numbers.next()?.parse::<usize>().ok();
        question.place(offset_at(next()?, next()?)?)
    };
    for answer in answers {
        let Some((warnings, _)) = answer else { return Ok(None) };
        for (warning, note) in warnings.lines().filter_map(|line| line.rsplit_once(": @")) {
            let user: Id = place_of(warning).map_or(ROOT, |place| tree.node_at(place));
            let Node { kind, parent, .. } = &tree.nodes[user];
            match (note.parse::<Id>().ok().filter(|&id| id < tree.nodes.len()), kind) {
                // Each import in it lives by itself.
                (_, NodeKind::Use) => {}
                (Some(used), NodeKind::Rule) => uses.by_macros.extend([used]),
                (Some(used), _) => uses.edges.extend([(user, used)]),
                (_, NodeKind::Rule) => uses.edges.extend([(*parent, user)]),
                _ => {}
            }
        }
    }
    Ok(Some(uses))
}

fn is_marked(node: &Node) -> bool {
    use NodeKind::{Alias, Enum, Macro, Member, Named, Rule, Trait};
    node.owner != CrateId::Solution
        && matches!(node.kind, Trait | Member | Enum(_) | Alias | Named | Macro | Rule)
}

fn seen_nodes(tree: &Tree, conditions: &Conditions) -> BTreeSet<Id> {
    let conditional: Vec<Id> = conditions.fixed.iter().map(|&place| tree.node_at(place)).collect();
    let mut seen: BTreeSet<Id> = BTreeSet::new();
    for (id, node) in tree.nodes.iter().enumerate() {
        let is_in_seen: bool = id == ROOT || seen.contains(&node.parent);
        if is_in_seen && !conditional.contains(&id) && !(is_marked(node) && is_deprecated(node)) {
            seen.insert(id);
        }
    }
    seen
}

/// Then it takes no second mark. Only a `cfg_attr` can still do that to a library's item.
fn is_deprecated(node: &Node) -> bool {
    node.tokens.iter().any(|t| t.attribute() == "cfg_attr" && t.text.contains("deprecated"))
}

fn marked<'a>(tree: &Tree<'a>, mut changes: Changes) -> Result<Question<'a>> {
    let rule_macro: String = format!("{}_rule", tree.assembly.home);
    for (id, node) in tree.nodes.iter().enumerate().filter(|(_, node)| is_marked(node)) {
        let mut insert = |offset: usize, text: String| {
            changes.entry(node.owner).or_default().push((offset..offset, text));
        };
        if let (NodeKind::Rule, [_, _, body, ..]) = (&node.kind, node.tokens) {
            // A rule takes no attribute, so its body passes through a macro that has one.
            insert(body.start + 1, format!("{rule_macro}!{{"));
            insert(body.end() - 1, "}".to_owned());
        } else if !is_deprecated(node) {
            insert(range_of(node.tokens).start, format!("#[deprecated(note = \"@{id}\")]"));
        }
    }

    // That macro doubles the depth of every expansion.
    let head = tree.nodes[ROOT].tokens.iter();
    let own = head.rev().find(|token| token.attribute() == "recursion_limit");
    let limit = own.and_then(|own| own.children.last()?.string_value()?.parse::<usize>().ok());
    let limit: usize = limit.unwrap_or(USUAL_RECURSION_LIMIT).saturating_mul(2);
    let removal = own.map(|own| (own.range(), String::new()));
    changes.entry(CrateId::Solution).or_default().extend(removal);
    let start =
        format!("#![recursion_limit = \"{limit}\"] {}", RULE_MACRO.replace("NAME", &rule_macro));
    Question::changed(tree.assembly, &start, changes)
}
