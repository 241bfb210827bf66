//! Asks rustc what a newer edition changes.

use super::lint_arguments;
use crate::assembly::Assembly;
use crate::crates::CrateId;
use crate::rustc::question::{Changes, Question};
use crate::rustc::{Compiler, Diagnosis, scratch};
use anyhow::Result;
use std::collections::BTreeSet;

/// The lints speak in the older edition. If the newer code does not compile there, the program is asked
/// about in layers: each is a crate in the edition of its code, and stands on the one before.
pub fn ask<'a>(
    assembly: &'a Assembly,
    compiler: &Compiler,
    older: u16,
    newer: u16,
) -> Result<Vec<(Question<'a>, Diagnosis)>> {
    let (home, year_of) = (&assembly.home, |id: CrateId| assembly.krate(id).year().max(older));
    let mut left: Vec<CrateId> = assembly.parts().collect();
    let whole = Question::whole(assembly)?;
    let diagnosis = whole.ask(compiler, older, &lint_arguments(newer))?;
    if diagnosis.compiles || left.iter().all(|&id| year_of(id) == older) {
        return Ok(vec![(whole, diagnosis)]);
    }

    let (scratch, mut answers) = (scratch(&compiler.work_folder)?, Vec::new());
    let folder = std::path::absolute(scratch.path())?.display().to_string();
    while left.iter().any(|&id| year_of(id) == older) {
        let needs = |id: CrateId| -> BTreeSet<u16> {
            assembly.visible(id).into_iter().filter(|p| left.contains(p)).map(year_of).collect()
        };
        let ready: Vec<CrateId> = left.iter().copied().filter(|&id| needs(id).len() == 1).collect();
        let year: u16 = year_of(ready[0]);
        let layer: Vec<CrateId> = ready.into_iter().filter(|&id| year_of(id) == year).collect();
        left.retain(|id| !layer.contains(id));

        let mut arguments: Vec<String> = lint_arguments(newer);
        arguments.extend([
            "--crate-type=lib".to_owned(),
            format!("--out-dir={folder}"),
            format!("-Lall={folder}"),
        ]);
        let mut opening = format!("pub mod {home} {{");
        if let Some(below) = answers.len().checked_sub(1) {
            arguments.push(format!("--extern=layer{below}"));
            opening =
                format!("pub use ::layer{below}::*; {opening} pub use ::layer{below}::{home}::*;");
        }
        let mut question = Question::of(assembly, &layer, &opening, Changes::new())?;
        question.file_name = format!("layer{}.rs", answers.len());
        let diagnosis = question.ask(compiler, year, &arguments)?;
        left.retain(|_| diagnosis.compiles);
        answers.push((question, diagnosis));
    }
    Ok(answers)
}
