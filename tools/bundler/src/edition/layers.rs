//! Asks rustc what a newer edition changes.

use crate::assembly::Assembly;
use crate::crates::CrateId;
use crate::rustc::{Changes, Compiler, Diagnosis, MachineFault, Question};
use anyhow::Result;
use cf_project::Scratch;

type Answers<'a> = Vec<(Question<'a>, Diagnosis)>;

/// The lints speak in the older edition. If the newer code does not compile there, the program is asked
/// about in layers: each is a crate in the edition of its code, and stands on the one before.
pub fn ask<'a>(assembly: &'a Assembly, compiler: &Compiler, older: u16) -> Result<Answers<'a>> {
    let (home, year_of) = (&assembly.home, |id: CrateId| assembly.krate(id).year().max(older));
    let mut left: Vec<CrateId> = assembly.ids().collect();
    let lints: String =
        format!("--force-warn=rust-{}-compatibility", if older < 2021 { 2021 } else { 2024 });
    let whole = Question::whole(assembly)?;
    let diagnosis = whole.ask(compiler, older, &[&lints])?;
    if diagnosis.compiles || left.iter().all(|&id| year_of(id) == older) {
        return Ok(vec![(whole, diagnosis)]);
    }

    let scratch = Scratch::new(&compiler.work_folder).map_err(MachineFault)?;
    let folder = std::path::absolute(scratch.path())?.display().to_string();
    let (search, mut answers) = (format!("-Lall={folder}"), Vec::new());
    while left.iter().any(|&id| year_of(id) == older) {
        let is_ready = |&id: &CrateId| {
            let mut needed = assembly.visible(id).into_iter().filter(|other| left.contains(other));
            needed.all(|other| year_of(other) == year_of(id))
        };
        let ready: Vec<CrateId> = left.iter().copied().filter(is_ready).collect();
        let year: u16 = year_of(ready[0]);
        let layer: Vec<CrateId> = ready.into_iter().filter(|&id| year_of(id) == year).collect();
        left.retain(|id| !layer.contains(id));

        let mut arguments = vec![&*lints, "--crate-type=lib", "--out-dir", &folder, &search];
        let below: String = format!("layer{}", answers.len().wrapping_sub(1));
        let mut opening = format!("pub mod {home} {{");
        if !answers.is_empty() {
            arguments.extend(["--extern", &below]);
            opening = format!("pub use ::{below}::*; {opening} pub use ::{below}::{home}::*;");
        }
        let mut question = Question::of(assembly, &layer, &opening, Changes::new())?;
        question.file_name = format!("layer{}.rs", answers.len());
        let diagnosis = question.ask(compiler, year, &arguments)?;
        left.retain(|_| diagnosis.compiles);
        answers.push((question, diagnosis));
    }
    Ok(answers)
}
