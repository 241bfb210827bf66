//! Has rustc compile the pruned program, and drops the imports that it finds unused. These are std's,
//! which `reach` has to keep, since any of them may be a trait.

use super::conditions::{Conditions, WhichFlags};
use crate::Options;
use crate::assembly::{Assembly, Place};
use crate::crates::CrateId;
use crate::rustc::{Compiler, Question};
use crate::syntax::tokens::{Token, is_macro_body, item_start, range_of, text_before};
use crate::syntax::{Edit, Import, Source, imports};
use anyhow::Result;

/// There is no answer if the program does not compile under every setting of its conditions.
pub fn without_unused<'a>(
    assembly: &Assembly<'a>,
    compiler: &Compiler,
    which: WhichFlags,
    options: &Options,
) -> Result<Option<Assembly<'a>>> {
    let lexed = assembly.lex()?;
    let Some(conditions) = Conditions::of(&lexed, which) else { return Ok(None) };
    let question = Question::changed(assembly, "", conditions.changes.clone())?;
    let (year, lint) = (compiler.edition.year(), ["--force-warn=unused_imports"]);
    // For each setting, the last bytes of the unused imports.
    let answers: Vec<Option<Vec<Place>>> = conditions.under_each(|flags| {
        let diagnosis = question.ask(compiler, year, &[&lint, flags].concat())?;
        let spans = diagnosis.findings().filter(|(_, _, span)| span.expansion.is_none());
        Ok(diagnosis.compiles.then(|| spans.filter_map(|(.., it)| question.end_of(it)).collect()))
    })?;
    let Some(answers) = Option::<Vec<Vec<Place>>>::from_iter(answers) else { return Ok(None) };
    let is_unused = |place: Place| answers.iter().all(|unused| unused.contains(&place));

    let mut result: Assembly = assembly.clone();
    for id in assembly.libraries().filter(|&id| !options.keeps(assembly.krate(id))) {
        // Code that rustc did not see may need them, here or through a re-export or a macro.
        let is_related = |other: CrateId| {
            assembly.visible(other).contains(&id) || assembly.visible(id).contains(&other)
        };
        if !conditions.fixed.iter().any(|&(other, _)| is_related(other)) {
            // An import may also hide a trait of the same name that a glob brings in.
            let hides = |name: &str| {
                lexed.keys().any(|&id| assembly.source(id).has_word(&format!("trait {name}")))
            };
            let may_go = |import: &Import| !import.binding().is_some_and(hides);
            let imports = imports::at_any_depth(&lexed[&id]).into_iter().filter(may_go);
            let ends = imports.map(|import| import.end - 1);
            let offsets: Vec<usize> = ends.filter(|&end| is_unused((id, end))).collect();
            result.edit(id, removals(assembly.source(id), &lexed[&id], &offsets, |_| None));
        }
    }
    Ok(Some(result))
}

/// Removes the import that holds or follows each offset in a `use`, and may put an item in its place.
/// Macros are left alone.
pub fn removals(
    source: &Source,
    tokens: &[Token],
    offsets: &[usize],
    instead: fn(&Import) -> Option<String>,
) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if let Some((all, last)) = imports::parse(tokens, index) {
            let range = range_of(&tokens[item_start(tokens, index)..=last]);
            let inside = offsets.iter().filter(|offset| range.contains(offset));
            let meant = inside.filter_map(|&offset| all.iter().find(|import| offset < import.end));
            let ends: Vec<usize> = meant.map(|import| import.end).collect();
            let (gone, kept): (Vec<Import>, Vec<Import>) =
                all.into_iter().partition(|i| ends.contains(&i.end));
            edits.extend(gone.iter().filter_map(|i| Some(Edit::insert(range.start, instead(i)?))));
            if kept.is_empty() {
                edits.push(source.removal(range));
            } else if !ends.is_empty() {
                let text: String = format!(" {};", imports::print(&kept));
                edits.push(Edit::replace(token.end()..range.end, text));
            }
        } else if text_before(tokens, index) != "!" && !is_macro_body(tokens, index) {
            edits.extend(removals(source, &token.children, offsets, instead));
        }
    }
    edits
}
