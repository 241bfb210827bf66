//! Takes the crates that cannot be bundled out of a program, or says which `use` leads to one.
//!
//! rustc does not report which impl is chosen. So such a crate is emptied, and each import or library
//! item that then has an error is deleted, until the program compiles. The deleted code was unused if
//! every function that is left has the same MIR as before, which shows all its types and callees.

use super::conditions::{Conditions, WhichFlags};
use super::{Attempt, Pruned, imports::removals};
use crate::assembly::{Assembly, Lexed, Place};
use crate::crates::CrateId;
use crate::names::{Id, Meaning, Namespace, NodeKind, Resolver, Tree};
use crate::rustc::{Changes, Compiler, Question};
use crate::syntax::tokens::{range_of, walk};
use crate::syntax::{Edit, Import, Source, imports};
use anyhow::{Error, Result, bail};
use std::collections::HashSet;

const PRELUDE: &str = "::std::{prelude::rust_2021::*, primitive::*}";

pub(super) fn remove<'a>(mut pruned: Pruned<'a>, attempt: Attempt) -> Result<Pruned<'a>> {
    let (with, compiler) = (&pruned.assembly, &pruned.compiler);
    let Some(refused) = with.refused().next() else { return Ok(pruned) };
    let mut without: Assembly = with.clone();
    without.sources.insert(refused, Source::default());
    while let Some(errors) = errors(&without, compiler)? {
        let Some(smaller) = delete(&without, &errors)? else { bail!(refusal(with, refused)?) };
        without = smaller;
    }
    if !is_same_program(with, &without, compiler)? || hides_prelude(with, refused, compiler)? {
        bail!(refusal(with, refused)?);
    }
    pruned.assembly = attempt.by_uses(&without, compiler)?.unwrap_or(without);
    remove(pruned, attempt)
}

/// Where the errors end, unless it compiles. One inside a macro belongs to the outermost call.
fn errors(assembly: &Assembly, compiler: &Compiler) -> Result<Option<Vec<Place>>> {
    let (question, mut places) = (Question::whole(assembly)?, Vec::new());
    let diagnosis = question.ask(compiler, compiler.edition.year(), &[])?;
    for (_, _, mut span) in diagnosis.findings() {
        while let Some(expansion) = &span.expansion {
            span = &expansion.span;
        }
        places.extend(question.end_of(span));
    }
    Ok((!diagnosis.compiles).then_some(places))
}

/// Deletes what holds each error. There is no answer if nothing may go.
fn delete<'a>(assembly: &Assembly<'a>, errors: &[Place]) -> Result<Option<Assembly<'a>>> {
    let lexed = assembly.lex()?;
    let tree = Tree::build(assembly, &lexed);
    let (mut smaller, mut has_changed) = (assembly.clone(), false);
    for (&id, tokens) in &lexed {
        let (source, own) = (assembly.source(id), errors.iter().filter(|(owner, _)| *owner == id));
        let offsets: Vec<usize> = own.map(|&(_, offset)| offset).collect();
        let instead = if id == CrateId::Solution { |_: &Import| None } else { placeholder };
        let mut edits: Vec<Edit> = removals(source, tokens, &offsets, instead);
        if edits.is_empty() && id != CrateId::Solution {
            let items = offsets.iter().filter_map(|&offset| item_to_delete(&tree, (id, offset)));
            edits.extend(items.map(|item| source.removal(range_of(tree.nodes[item].tokens))));
        }
        has_changed |= !edits.is_empty();
        smaller.edit(id, edits);
    }
    Ok(has_changed.then_some(smaller))
}

/// Keeps the name of an imported type taken, so that its uses are errors and do not find a namesake.
fn placeholder(import: &Import) -> Option<String> {
    let name: &str = import.binding().filter(|name| name.starts_with(char::is_uppercase))?;
    Some(format!("pub mod {name} {{}}\n"))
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
    (!acts_unnamed && tree.nodes[id].kind != NodeKind::Module).then_some(id)
}

fn is_same_program(with: &Assembly, without: &Assembly, compiler: &Compiler) -> Result<bool> {
    // Lines move. And rustc shortens a path in the MIR if no crate that it has loaded has a namesake.
    let crates = with.refused().map(|id| format!("extern crate {};", with.krate(id).extern_name()));
    let start: String = crates.collect::<String>() + "macro_rules! line { () => { 0u32 } }";
    let before = Conditions::of(&with.lex()?, WhichFlags::All).unwrap_or_default();
    let after = Conditions::of(&without.lex()?, WhichFlags::All).unwrap_or_default();
    let old = Question::changed(with, &start, before.changes.clone())?;
    let new = Question::changed(without, &start, after.changes)?;
    // A setting has no answer if it is for a system that this rustc cannot compile for.
    let answers: Vec<Option<bool>> = before.under_each(|flags| {
        let Some(old) = mir(&old, compiler, flags)? else { return Ok(None) };
        Ok(Some(mir(&new, compiler, flags)?.is_some_and(|new| new.is_subset(&old))))
    })?;
    Ok(answers.contains(&Some(true)) && !answers.contains(&Some(false)))
}

/// The MIR of each function and constant, without the numbers that change as other code goes.
fn mir(question: &Question, rustc: &Compiler, flags: &[&str]) -> Result<Option<HashSet<String>>> {
    let options = [&["--emit=mir=mir", "-Copt-level=0", "-Cdebug-assertions=off"], flags].concat();
    let Some((_, folder)) = question.run(rustc, &options)? else { return Ok(None) };
    let mut mir: String = std::fs::read_to_string(folder.path().join("mir"))?;
    for prefix in [&*question.file_name, "alloc", "{impl#", "DefId("] {
        let is_number = |c: char| c.is_ascii_digit() || c == ':' || c == ' ';
        mir = mir.split(prefix).map(|rest| rest.trim_start_matches(is_number)).collect();
    }
    Ok(Some(mir.split("\n}\n").map(|block| block.trim().to_owned()).collect()))
}

/// Whether a glob supplies one of the prelude's names from the crate. No MIR need show such a type.
/// With the prelude imported beside the glob, rustc calls the name ambiguous and points at the glob.
fn hides_prelude(with: &Assembly, refused: CrateId, compiler: &Compiler) -> Result<bool> {
    let lexed = with.lex()?;
    let globs: Vec<Place> = globs_into(refused, &Tree::build(with, &lexed));
    let conditions = Conditions::of(&lexed, WhichFlags::All).unwrap_or_default();
    let mut changes: Changes = conditions.changes.clone();
    for (&id, tokens) in &lexed {
        walk(tokens, &mut |list, index| {
            let Some((all, last)) = imports::parse(list, index) else { return };
            if all.iter().any(|import| globs.contains(&(id, import.end - 1))) {
                let open = (list[index].range(), format!("use {{{PRELUDE},"));
                changes.entry(id).or_default().extend([open, (list[last].range(), "};".into())]);
            }
        });
    }
    let question = Question::changed(with, "", changes)?;
    // Behind a second glob, the ambiguity is only a lint.
    let (year, lint) = (compiler.edition.year(), ["--force-warn=ambiguous_glob_imports"]);
    let answers: Vec<bool> = conditions.under_each(|flags| {
        let diagnosis = question.ask(compiler, year, &[&lint, flags].concat())?;
        let notes = diagnosis.diagnostics.iter().flat_map(|finding| &finding.children);
        let mut ends = notes.flat_map(|note| &note.spans).filter_map(|span| question.end_of(span));
        Ok(ends.any(|end| globs.contains(&end)))
    })?;
    Ok(answers.contains(&true))
}

/// The `*` of each glob in other crates that opens the crate or one of its modules.
fn globs_into(refused: CrateId, tree: &Tree) -> Vec<Place> {
    let (resolver, is_inside) = (Resolver::new(tree), |id: &Id| tree.nodes[*id].owner == refused);
    let star = |id: Id| {
        let glob = tree.nodes[id].import().filter(|it| it.is_glob() && !it.is_from_std())?;
        let Meaning { targets, via, .. } = resolver.import(id, Namespace::Type);
        let leads_there: bool = targets.iter().all(is_inside) && via.union(&targets).any(is_inside);
        leads_there.then_some((tree.nodes[id].owner, glob.end - 1))
    };
    (0..tree.nodes.len()).filter(|id| !is_inside(id)).filter_map(star).collect()
}

/// The crates that lead to one, each with the place where the one before names it.
type Way = Vec<(Place, CrateId)>;

/// Names the `use` in the solution that leads to a refused crate, and the last one in the user's code.
fn refusal(assembly: &Assembly, refused: CrateId) -> Result<Error> {
    // If there is no such way, only a macro from elsewhere names it.
    let way = way_to(refused, CrateId::Solution, assembly, &assembly.lex()?);
    let mut way: Way = way.unwrap_or(vec![(Place::default(), refused)]);
    way.truncate(way.iter().take_while(|((user, _), _)| assembly.krate(*user).is_users()).count());
    let (((_, first_use), first), ((user, last_use), last)) = (way[0], way[way.len() - 1]);

    let name = |id: CrateId| &assembly.krate(id).package.name;
    let subject: &str = if last == refused { "it" } else { "a crate that it needs" };
    let mut cause = format!("{subject} {}", assembly.krate(refused).refusal().unwrap_or_default());
    if let Some(line) = assembly.source(user).origin(last_use).filter(|_| way.len() > 1) {
        cause = format!("at {line} it uses `{}`, and {cause}", name(last));
    }
    let text = format!("the crate `{}` cannot be bundled: {cause}", name(first));
    Ok(assembly.source(CrateId::Solution).error(first_use, text))
}

fn way_to(goal: CrateId, id: CrateId, assembly: &Assembly, lexed: &Lexed) -> Option<Way> {
    if id == goal {
        return Some(Vec::new());
    }
    let named = assembly.named_by(id, &lexed[&id]).into_iter();
    named.filter(|&(next, _)| assembly.visible(next).contains(&goal)).find_map(|(next, offset)| {
        Some([vec![((id, offset), next)], way_to(goal, next, assembly, lexed)?].concat())
    })
}
