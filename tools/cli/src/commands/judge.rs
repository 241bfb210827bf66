//! `cargo judge`.

use super::{Status, find_problem, project};
use crate::display::{self, say};
use anyhow::{Context, Result, ensure};
use cf_bundler::{Crates, Edition, Rustc};
use cf_judge::{
    Build, Fault, Judge, Problem, Profile, Program, Project, Settings, Verdict, samples,
};
use std::path::Path;

/// Run a problem's samples, and give each a verdict
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo judge my-problem\n  cargo judge --bundle")]
pub struct Options {
    /// The problem to judge; all of them if left out
    problem: Option<String>,
    /// Judge the file that `cargo bundle` makes
    #[arg(long)]
    bundle: bool,
    /// The bundle's Rust edition
    #[arg(long, default_value_t, value_name = "2021|2024", requires = "bundle")]
    edition: Edition,
}

pub fn run(options: &Options) -> Result<Status> {
    let project = project()?;
    let problems = match &options.problem {
        Some(name) => vec![find_problem(&project, name)?],
        None => project.problems(),
    };
    ensure!(
        !problems.is_empty(),
        "the project has no problems; `cargo new-problem NAME` makes one"
    );

    let crates = options.bundle.then(|| Crates::of_project(&project.root)).transpose()?;
    let bundling = crates.as_ref().map(|crates| (crates, options.edition));
    let (mut verdicts, mut broken) = (Vec::new(), 0);
    for problem in &problems {
        if let Err(error) = judge_problem(&project, problem, bundling, &mut verdicts) {
            display::error(&error, Status::Unusable);
            broken += 1;
        }
    }
    if !verdicts.is_empty() {
        say(summary(&verdicts, broken));
    }
    let statuses =
        verdicts.into_iter().map(Status::from).chain((broken > 0).then_some(Status::Unusable));
    Ok(statuses.max().unwrap_or(Status::Success))
}

fn judge_problem(
    project: &Project,
    problem: &Problem,
    bundling: Option<(&Crates, Edition)>,
    verdicts: &mut Vec<Verdict>,
) -> Result<()> {
    let samples = samples::list(problem)?;
    let limits = Settings::read(&problem.samples)?.limits();
    let scratch = tempfile::tempdir()?;
    let (solution, referee) = display::busy(format!("building {}", problem.name), || {
        let solution = match bundling {
            Some((crates, edition)) => {
                build_bundle(crates, problem.solution()?, edition, scratch.path())
            }
            None => project.build_solution(problem, Profile::Release)?,
        };
        anyhow::Ok((solution, project.build_referee(problem, Profile::Debug)?.transpose()))
    })?;
    let (solution, referee) = match solution.and_then(|solution| Ok((solution, referee?))) {
        Ok(built) => built,
        Err(fault) => {
            verdicts.push(super::report_build(problem, &fault));
            return Ok(());
        }
    };

    let mut judge = Judge::new(Program::new(solution, limits), referee.as_deref());
    let width = samples.iter().map(|sample| sample.name.chars().count()).max().unwrap_or_default();
    for sample in samples {
        let file = || format!("samples/{}/{}", problem.name, sample.name);
        let report = judge.judge(&sample.read()?).with_context(file)?;
        let (verdict, usage) = (display::verdict(report.verdict), display::usage(&report));
        let gap = " ".repeat(5 - report.verdict.to_string().len());
        say(format!("{}/{:width$}  {verdict}{gap}{usage}", problem.name, sample.name));
        display::say_indented(&report.explanation());
        verdicts.push(report.verdict);
    }
    Ok(())
}

fn build_bundle(crates: &Crates, solution: &Path, edition: Edition, folder: &Path) -> Build {
    let bundle = cf_bundler::bundle(crates, solution, edition);
    let built = bundle.and_then(|bundle| Rustc::new(edition).compile(&bundle, folder));
    built.map_err(|error| Fault::new(Verdict::CompileError, format!("{error:#}")))
}

fn summary(verdicts: &[Verdict], broken: u64) -> String {
    let mut sorted = verdicts.to_vec();
    sorted.sort_by_key(|&verdict| verdict as u8);
    let mut parts: Vec<String> =
        sorted.chunk_by(Verdict::eq).map(|run| format!("{} {}", run.len(), run[0])).collect();
    parts.extend((broken > 0).then(|| format!("{} not judged", display::count(broken, "problem"))));
    let passed = broken == 0 && verdicts.iter().all(|&verdict| verdict == Verdict::Accepted);
    format!("{}: {}", if passed { "passed" } else { "failed" }, parts.join(", "))
}
