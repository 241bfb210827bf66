//! Drops the library code that the solution does not use. `docs/bundler.md` gives the rules.
//!
//! A first pass keeps all that the solution's names could mean, which leaves rustc little to read. rustc
//! then reports the `uses` of each item, under all `conditions`, and a second pass keeps only those. In
//! both, `reach` finds the live items, with `rules` for what nothing names, and `cut` copies them.
//! Last go the unused `imports`, and the code that only needs a crate which is `refused`.

mod conditions;
mod cut;
mod imports;
mod needs;
mod reach;
mod refused;
mod rules;
mod uses;

use crate::assembly::{Assembly, Lexed};
use crate::crates::CrateId;
use crate::names::tree::Tree;
use crate::rustc::question::Question;
use crate::rustc::{Compiler, externs};
use crate::syntax::imports::{Import, at};
use crate::syntax::tokens::{Token, find, text_before};
use crate::{Options, edition};
use anyhow::{Result, bail};
use cf_project::Edition;
use conditions::{Conditions, Flags};
use uses::Uses;

/// How much the pass by names keeps. Macros can put names together in ways that it does not follow.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum PruneLevel {
    Usual,
    /// A name keeps its namesakes in every module, and an impl needs only the first name in its header.
    AnyNamesake,
    /// Also, the user's own crates stay whole.
    OwnCratesWhole,
}

pub struct Pruned<'a> {
    pub assembly: Assembly<'a>,
    pub compiler: Compiler,
    compiles: bool,
    /// Whether it has code of a newer edition that needs it, or may mean something else without it.
    is_too_old: bool,
}

pub fn shrink<'a>(whole: &Assembly<'a>, options: &Options) -> Result<Pruned<'a>> {
    let usual: Assembly = by_names(whole, PruneLevel::Usual, options)?;
    let (mut size, refused_crates) = (size_of(&usual), usual.refused().count());
    let first: Pruned = in_best_edition(usual, PruneLevel::Usual, options)?;
    if first.compiles {
        return refused::remove(first, options);
    }
    first.compiler.check_syntax(whole)?;
    for level in [PruneLevel::AnyNamesake, PruneLevel::OwnCratesWhole] {
        let wider: Assembly = by_names(whole, level, options)?;
        // A mistake in the solution should not have cargo build more crates.
        if size_of(&wider) != size && wider.refused().count() == refused_crates {
            size = size_of(&wider);
            let pruned: Pruned = in_best_edition(wider, level, options)?;
            if pruned.compiles {
                return refused::remove(pruned, options);
            }
        }
    }
    // Then the fault is the solution's own.
    check_crates_exist(&first)?;
    Ok(first)
}

fn in_best_edition<'a>(
    assembly: Assembly<'a>,
    level: PruneLevel,
    options: &Options,
) -> Result<Pruned<'a>> {
    let usual = attempt(assembly.clone(), options.edition, level, options)?;
    let may_raise: bool = options.may_raise_edition
        && options.site.offers_both_editions
        && options.edition == Edition::E2021;
    let is_settled = |pruned: &Pruned| pruned.compiles && !(pruned.is_too_old && may_raise);
    let has_newer_code =
        assembly.ids().any(|id| assembly.krate(id).year() > options.edition.year());
    if is_settled(&usual) || !has_newer_code {
        return Ok(usual);
    }
    let raised = attempt(assembly.clone(), Edition::E2024, level, options)?;
    // Only now could rustc say what is unused, and that may be all that needed the newer edition.
    if raised.compiles && !usual.compiles && size_of(&raised.assembly) < size_of(&usual.assembly) {
        let pruned = Assembly { warnings: assembly.warnings, ..raised.assembly.clone() };
        let lowered = attempt(pruned, options.edition, level, options)?;
        if is_settled(&lowered) {
            return Ok(lowered);
        }
    }
    // If neither compiles, the errors that are not about the edition are the ones to show.
    let is_better: bool = raised.compiles || (usual.is_too_old && !usual.compiles);
    Ok(if may_raise && is_better { raised } else { usual })
}

fn attempt<'a>(
    mut assembly: Assembly<'a>,
    edition: Edition,
    level: PruneLevel,
    options: &Options,
) -> Result<Pruned<'a>> {
    let (site, work_folder) = (options.site, assembly.crates.project.work_folder());
    let mut compiler = Compiler { site, edition, externs: externs::build(&assembly)?, work_folder };
    edition::upgrade(&mut assembly, &compiler)?;
    let smaller: Option<Assembly> = by_uses(&assembly, &compiler, level, options)?;
    let compiles: bool = smaller.is_some()
        || Question::whole(&assembly)?.ask(&compiler, edition.year(), &[])?.compiles;
    assembly = smaller.unwrap_or(assembly);
    if externs::named_by(&assembly)?.is_empty() && assembly.refused().next().is_none() {
        compiler.externs.clear();
    }
    let warnings = edition::warnings_about_newer_code(&assembly, &compiler)?;
    let is_too_old: bool = !warnings.is_empty();
    assembly.warnings.extend(warnings);
    Ok(Pruned { assembly, compiler, compiles, is_too_old })
}

fn by_names<'a>(
    whole: &Assembly<'a>,
    level: PruneLevel,
    options: &Options,
) -> Result<Assembly<'a>> {
    let lexed = whole.lex()?;
    let tree = Tree::build(whole, &lexed);
    let is_whole = |id: CrateId| {
        let krate = whole.krate(id);
        options.keeps(krate) || (level == PruneLevel::OwnCratesWhole && krate.is_users())
    };
    Ok(cut::cut(whole, &tree, &reach::reach(whole, &tree, is_whole, level, &Uses::default())))
}

/// There is no answer unless rustc compiles the program both before and after.
fn by_uses<'a>(
    assembly: &Assembly<'a>,
    compiler: &Compiler,
    level: PruneLevel,
    options: &Options,
) -> Result<Option<Assembly<'a>>> {
    let lexed = assembly.lex()?;
    if is_tangled(&lexed) {
        return Ok(Some(assembly.clone()));
    }
    let (tree, mut tried) = (Tree::build(assembly, &lexed), None);
    let is_whole = |id: CrateId| options.keeps(assembly.krate(id));
    for which in [Flags::All, Flags::Fewest] {
        let Some(conditions) = Conditions::of(&lexed, which) else { continue };
        if assembly.libraries().next().is_none() || tried.as_ref() == Some(&conditions) {
            break;
        }
        if let Some(uses) = uses::ask(assembly, &tree, compiler, &conditions)? {
            let live: Vec<bool> = reach::reach(assembly, &tree, is_whole, level, &uses);
            let smaller: Assembly = cut::cut(assembly, &tree, &live);
            return imports::without_unused(&smaller, compiler, which, is_whole);
        }
        tried = Some(conditions);
    }
    Ok(None)
}

/// rustc takes hours over many modules that all pass on one another's names with `pub use ..::*`.
fn is_tangled(lexed: &Lexed) -> bool {
    const MANY: usize = 10;
    let is_hub = |list: &[Token], index: usize| {
        let body: &[Token] = &list[index].children;
        let public = (0..body.len()).filter(|&index| text_before(body, index) == "pub");
        public.flat_map(|index| at(body, index)).filter(Import::is_glob).count() >= MANY
    };
    lexed.values().flat_map(|tokens| find(tokens, is_hub)).count() >= MANY
}

/// Fails if the solution names a crate that rustc does not know.
fn check_crates_exist(Pruned { assembly, compiler, .. }: &Pruned) -> Result<()> {
    let question = Question::whole(assembly)?;
    for (_, error, span) in question.ask(compiler, compiler.edition.year(), &[])?.findings() {
        let said = format!("{} {}", error.message, span.label.as_deref().unwrap_or_default());
        if let Some((_, rest)) =
            said.split_once("unlinked crate `").or(said.split_once("find crate for `"))
            && let Some((name, _)) = rest.split_once('`')
            && let Some((CrateId::Solution, offset)) = question.place_of(span)
        {
            let text: String = format!(
                "`{name}` is not imported here, and is not a crate that can be bundled: \
                 it is not among the [dependencies] in Cargo.toml, or only `local` turns it on"
            );
            bail!(assembly.source(CrateId::Solution).error(offset, text));
        }
    }
    Ok(())
}

fn size_of(assembly: &Assembly) -> usize {
    assembly.libraries().map(|id| assembly.source(id).text().len()).sum()
}
