//! Prunes as far as the result still compiles, in the edition that it needs.
//!
//! Names alone keep too much: a slice's `chunks` keeps itertools' too. So after `prune` has gone by
//! names, `probe` asks rustc what of the rest is unused, and then shows it the result.

mod probe;
mod prune;
mod refuse;

pub use refuse::Refusal;

use crate::assembly::Assembly;
use crate::crates::CrateId;
use crate::rustc::{Compiler, externs};
use crate::{Options, edition};
use anyhow::{Result, bail};
use cf_project::Edition;
use probe::{Answer, Unused};
use prune::{PruneLevel, prune};

pub struct Shrunk<'a> {
    pub assembly: Assembly<'a>,
    pub compiler: Compiler,
    pub compiles: bool,
    missing_crate: Option<(String, usize)>,
    /// Whether it has code of a newer edition that needs it, or may mean something else without it.
    is_too_old: bool,
}

pub fn shrink<'a>(whole: &Assembly<'a>, options: &Options) -> Result<Shrunk<'a>> {
    let by_names = |level: PruneLevel| prune(whole, level, options, &Unused::default());
    let usual = by_names(PruneLevel::Usual)?;
    if let Some(refusal) = refuse::refusal(&usual)? {
        bail!(refusal);
    }
    let mut tried: usize = size_of(&usual);
    let first = in_best_edition(usual, PruneLevel::Usual, options)?;
    if first.compiles {
        return Ok(first);
    }
    first.compiler.check_syntax(whole)?;
    for level in [PruneLevel::AnyNamesake, PruneLevel::OwnCratesWhole] {
        let wider = by_names(level)?;
        // Keeping more may reach a crate that cannot be bundled.
        if size_of(&wider) != tried && refuse::refusal(&wider)?.is_none() {
            tried = size_of(&wider);
            let shrunk = in_best_edition(wider, level, options)?;
            if shrunk.compiles {
                return Ok(shrunk);
            }
        }
    }
    // No name leads to a crate that is used only through a trait's method or a glob.
    if first.missing_crate.is_none()
        && let Some(refusal @ Refusal { suspect: Some(_), .. }) = refuse::refusal(whole)?
    {
        bail!(refusal);
    }
    // Then the fault is the solution's own.
    match &first.missing_crate {
        Some((name, offset)) => Err(first.assembly.source(CrateId::Solution).error(
            *offset,
            format!(
                "`{name}` is not imported here, and is not a crate that can be bundled: \
                 it is not among the [dependencies] in Cargo.toml, or only `local` turns it on"
            ),
        )),
        None => Ok(first),
    }
}

fn in_best_edition<'a>(
    assembly: Assembly<'a>,
    level: PruneLevel,
    options: &Options,
) -> Result<Shrunk<'a>> {
    let usual = attempt(assembly.clone(), options.edition, level, options)?;
    let may_raise: bool = options.may_raise_edition
        && options.site.offers_both_editions
        && options.edition == Edition::E2021;
    let has_newer_code =
        assembly.parts().any(|part| assembly.krate(part).year() > options.edition.year());
    let is_settled: bool = usual.compiles && !(usual.is_too_old && may_raise);
    if is_settled || !has_newer_code {
        return Ok(usual);
    }
    let raised = attempt(assembly.clone(), Edition::E2024, level, options)?;
    // Only now could rustc say what is unused, and that may be all that needed the newer edition.
    if raised.compiles && !usual.compiles && size_of(&raised.assembly) < size_of(&usual.assembly) {
        let pruned = Assembly { warnings: assembly.warnings, ..raised.assembly.clone() };
        let lowered = attempt(pruned, options.edition, level, options)?;
        if lowered.compiles && !(lowered.is_too_old && may_raise) {
            return Ok(lowered);
        }
    }
    // If neither compiles, the errors that are not about the edition are the ones to show.
    Ok(if may_raise && (raised.compiles || (usual.is_too_old && !usual.compiles)) {
        raised
    } else {
        usual
    })
}

fn attempt<'a>(
    mut assembly: Assembly<'a>,
    edition: Edition,
    level: PruneLevel,
    options: &Options,
) -> Result<Shrunk<'a>> {
    let (site, work_folder) = (options.site, assembly.crates.project.work_folder());
    let mut compiler = Compiler { site, edition, externs: externs::build(&assembly)?, work_folder };
    edition::upgrade(&mut assembly, &compiler)?;
    let (mut compiles, mut missing_crate) = (true, None);
    match probe::ask(&assembly, &compiler)? {
        Answer::Broken { missing_crate: missing } => (compiles, missing_crate) = (false, missing),
        Answer::Undecided => {}
        Answer::Unused(unused) => assembly = refine(assembly, &unused, &compiler, level, options)?,
    }
    if externs::named_by(&assembly)?.is_empty() {
        compiler.externs.clear();
    }
    let warnings = edition::warnings_about_newer_code(&assembly, &compiler)?;
    let is_too_old: bool = !warnings.is_empty();
    assembly.warnings.extend(warnings);
    Ok(Shrunk { assembly, compiler, compiles, missing_crate, is_too_old })
}

fn refine<'a>(
    assembly: Assembly<'a>,
    unused: &Unused,
    compiler: &Compiler,
    level: PruneLevel,
    options: &Options,
) -> Result<Assembly<'a>> {
    let smaller = prune(&assembly, level, options, unused)?;
    if size_of(&smaller) == size_of(&assembly) {
        return Ok(assembly);
    }
    match probe::ask(&smaller, compiler)? {
        // These served only the code that has just gone, and need no third look.
        Answer::Unused(Unused { imports, .. }) => {
            prune(&smaller, level, options, &Unused { imports, ..Unused::default() })
        }
        _ => Ok(assembly),
    }
}

fn size_of(assembly: &Assembly) -> usize {
    assembly.libraries().map(|part| assembly.source(part).text().len()).sum()
}
