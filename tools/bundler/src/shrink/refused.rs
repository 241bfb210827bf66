//! Takes the crates that cannot be bundled out of a program, or says which `use` leads to one.
//!
//! rustc does not report which impl is chosen. So such a crate is emptied, and each import or library
//! item that then has an error is deleted, until the program compiles. The deleted code was unused if
//! every function that is left has the same MIR as before, which shows all its types and callees.

use super::conditions::{Conditions, Flags};
use super::{PruneLevel, Pruned, by_uses, diagnose, imports, lex_all};
use crate::Options;
use crate::assembly::{Assembly, Place};
use crate::crates::CrateId;
use crate::names::tree::{Id, Kind, Tree};
use crate::rustc::Compiler;
use crate::rustc::question::Question;
use crate::syntax::source::{Edit, Source};
use crate::syntax::tokens::range_of;
use anyhow::{Error, Result, bail};
use std::collections::{BTreeMap, HashSet};

pub fn remove<'a>(mut pruned: Pruned<'a>, options: &Options) -> Result<Pruned<'a>> {
    let (with, compiler) = (&pruned.assembly, &pruned.compiler);
    if with.refused().next().is_none() {
        return Ok(pruned);
    }
    let mut without: Assembly = with.clone();
    without.sources.extend(with.refused().map(|id| (id, Source::default())));
    while let Some(errors) = errors(&without, compiler)? {
        let Some(smaller) = delete(&without, &errors)? else { bail!(refusal(with)?) };
        without = smaller;
    }
    if !is_same_program(with, &without, compiler)? {
        bail!(refusal(with)?);
    }
    pruned.assembly = by_uses(&without, compiler, PruneLevel::Usual, options)?.unwrap_or(without);
    Ok(pruned)
}

/// Where the errors end, unless it compiles. One inside a macro belongs to the outermost call.
fn errors(assembly: &Assembly, compiler: &Compiler) -> Result<Option<Vec<Place>>> {
    let question = Question::whole(assembly)?;
    let (diagnosis, mut places) = (diagnose(&question, compiler)?, Vec::new());
    for (_, _, mut span) in diagnosis.findings() {
        while let Some(expansion) = &span.expansion {
            span = &expansion.span;
        }
        places.extend(question.place((span.byte_end as usize).saturating_sub(1)));
    }
    Ok((!diagnosis.compiles).then_some(places))
}

/// Deletes what holds each error. There is no answer if nothing may go.
fn delete<'a>(assembly: &Assembly<'a>, errors: &[Place]) -> Result<Option<Assembly<'a>>> {
    let (lexed, glue) = lex_all(assembly)?;
    let tree = Tree::build(assembly, &lexed, &glue);
    let (mut smaller, mut has_changed) = (assembly.clone(), false);
    for (&id, tokens) in &lexed {
        let (source, own) = (assembly.source(id), errors.iter().filter(|(owner, _)| *owner == id));
        let offsets: Vec<usize> = own.map(|&(_, offset)| offset).collect();
        let mut edits: Vec<Edit> = imports::removals(source, tokens, &offsets);
        if edits.is_empty() && id != CrateId::Solution {
            let items = offsets.iter().filter_map(|&offset| item_to_delete(&tree, (id, offset)));
            edits.extend(items.map(|item| source.removal(range_of(tree.nodes[item].tokens))));
        }
        has_changed |= !edits.is_empty();
        smaller.edit(id, edits);
    }
    Ok(has_changed.then_some(smaller))
}

fn item_to_delete(tree: &Tree, place: Place) -> Option<Id> {
    let mut id: Id = tree.node_at(place);
    // Without one member of a trait's impl, the trait's default would apply.
    if tree.nodes[tree.nodes[id].parent].impl_header().is_some_and(|h| !h.trait_.is_empty()) {
        id = tree.nodes[id].parent;
    }
    // Nothing in the MIR names a destructor, or an item that acts through the linker.
    let mut all = tree.nodes[id].children.iter().chain([&id]).map(|&id| &tree.nodes[id].hidden);
    let acts_unnamed: bool = all.any(|hidden| hidden.is_linked || hidden.members.contains(&"drop"));
    (!acts_unnamed && !matches!(tree.nodes[id].kind, Kind::Module)).then_some(id)
}

fn is_same_program(with: &Assembly, without: &Assembly, compiler: &Compiler) -> Result<bool> {
    // Lines move. And rustc shortens a path in the MIR if no crate that it has loaded has a namesake.
    let mut start: String = "macro_rules! line { () => { 0u32 } }".to_owned();
    start
        .extend(with.refused().map(|id| format!("extern crate {};", with.krate(id).extern_name())));
    let before = Conditions::of(&with.lex()?, Flags::All).unwrap_or_default();
    let after = Conditions::of(&without.lex()?, Flags::All).unwrap_or_default();
    let old = Question::changed(with, &start, before.changes.clone())?;
    let new = Question::changed(without, &start, after.changes)?;
    // A setting has no answer if it is for a system that this rustc cannot compile for.
    let answers: Vec<Option<bool>> = before.under_each(|flags| {
        let Some(old) = functions(&old, compiler, &flags)? else { return Ok(None) };
        Ok(Some(functions(&new, compiler, &flags)?.is_some_and(|new| new.is_subset(&old))))
    })?;
    Ok(answers.contains(&Some(true)) && !answers.contains(&Some(false)))
}

/// The MIR of each function and constant, without the numbers that change as other code goes.
fn functions(
    question: &Question,
    compiler: &Compiler,
    flags: &[String],
) -> Result<Option<HashSet<String>>> {
    let options = ["--emit=mir=mir", "--cap-lints=allow"];
    let Some((_, folder)) = question.run(compiler, &options, flags)? else { return Ok(None) };
    let mut mir: String = std::fs::read_to_string(folder.path().join("mir"))?;
    for prefix in [&*question.file_name, "alloc", "{impl#", "DefId("] {
        let is_number = |c: char| c.is_ascii_digit() || c == ':' || c == ' ';
        mir = mir.split(prefix).map(|rest| rest.trim_start_matches(is_number)).collect();
    }
    Ok(Some(mir.split("\n}\n").map(|block| block.trim().to_owned()).collect()))
}

/// Names the `use` in the solution that leads to a refused crate, and the last one in the user's code.
fn refusal(assembly: &Assembly) -> Result<Error> {
    let reason_below = |id: CrateId| {
        assembly.visible(id).into_iter().find_map(|other| assembly.krate(other).refusal())
    };
    let mut users: Vec<CrateId> = assembly.refused().collect();
    let refused: CrateId = users[0];
    // The way from the solution through the user's own crates, with the mention that makes each step.
    let (lexed, mut steps) = (assembly.lex()?, Vec::<(Place, CrateId)>::new());
    let named: BTreeMap<CrateId, Vec<(CrateId, usize)>> =
        lexed.iter().map(|(&id, tokens)| (id, assembly.named_by(id, tokens))).collect();
    // A crate may depend on the refused one only for code that is gone.
    while let Some(user) = assembly
        .libraries()
        .find(|id| !users.contains(id) && named[id].iter().any(|(other, _)| users.contains(other)))
    {
        users.push(user);
    }
    let mut user = CrateId::Solution;
    while assembly.krate(user).is_users() {
        let leading = named[&user].iter().filter(|&&(other, _)| reason_below(other).is_some());
        let Some(&(next, offset)) = leading
            .min_by_key(|&&(other, _)| (!users.contains(&other), assembly.krate(other).is_users()))
        else {
            break;
        };
        steps.push(((user, offset), next));
        user = next;
    }

    // Then only a macro from elsewhere names it.
    let user: CrateId = if assembly.krate(user).is_users() { refused } else { user };

    let name = |id: CrateId| &assembly.krate(id).package.name;
    let (first, asked_for) = steps.first().copied().unwrap_or((Place::default(), refused));
    let last: CrateId = if steps.len() > 1 { user } else { asked_for };
    let subject =
        if assembly.krate(last).refusal().is_some() { "it" } else { "a crate that it needs" };
    let mut cause = format!("{subject} {}", reason_below(user).unwrap_or_default());
    if let [_, .., ((id, offset), _)] = steps[..] {
        let line = assembly.source(id).origin(offset).map(|origin| format!("at {origin} "));
        cause = format!("{}it uses `{}`, and {cause}", line.unwrap_or_default(), name(user));
    }
    let text = format!("the crate `{}` cannot be bundled: {cause}", name(asked_for));
    Ok(assembly.source(CrateId::Solution).error(first.1, text))
}
