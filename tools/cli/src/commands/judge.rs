//! `cargo judge`.

use crate::display::{self, say};
use crate::explain;
use crate::paste::{Executable, Flags};
use crate::status::Status;
use crate::verdicts::{Table, Tally};
use anyhow::{Context, Result, bail, ensure};
use cf_bundler::{Crates, MachineFault};
use cf_judge::{CaseResult, Judge, Purpose, Setup};
use cf_project::Scratch;
use cf_project::samples::{self, Sample};
use cf_project::text::clip;
use cf_project::{Case, Fault, Problem, Project, Verdict};
use std::path::Path;

/// Run a problem's samples, and give each a verdict
#[derive(clap::Args)]
#[command(mut_group("Flags", |flags| flags.requires("bundle")))]
#[command(after_help = "Examples:
  cargo judge my-problem
  cargo judge d 2 my-input.txt -v
  cargo judge --bundle")]
pub struct Options {
    /// The problem to judge: its name, the start of that, or its letter; all of them if left out
    problem: Option<String>,
    /// Run only these samples, or any input files
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// Show each case's input, output, expected output, stderr and transcript, up to 1 MB each
    #[arg(short, long)]
    verbose: bool,
    /// Judge the file that `cargo bundle` makes
    #[arg(long)]
    bundle: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(options: &Options) -> Result<Status> {
    let project: Project = super::project()?;
    let problems: Vec<Problem> = match &options.problem {
        Some(name) => vec![project.resolve(name)?],
        None => project.problems(),
    };
    ensure!(
        !problems.is_empty(),
        "the project has no problems; `cargo new-problem NAME` makes one"
    );
    let crates = options.bundle.then(|| Crates::of_project(&project.root)).transpose()?;
    let mut tally = Tally::default();
    for problem in &problems {
        if let Err(error) = judge_problem(&project, crates.as_ref(), problem, options, &mut tally) {
            display::error(&error, Status::Unusable);
            tally.broken += 1;
        }
    }
    tally.summary().inspect(|summary| say(summary));
    Ok(tally.status())
}

fn judge_problem(
    project: &Project,
    crates: Option<&Crates>,
    problem: &Problem,
    options: &Options,
    tally: &mut Tally,
) -> Result<()> {
    let samples: Vec<Sample> = choose(problem, &options.cases)?;
    let site = cf_project::Config::read(&problem.samples)?.site()?;
    let mut setup: Setup = match Setup::prepare(project, problem, &Purpose::Samples, site)? {
        Ok(setup) => setup,
        Err(fault) => {
            tally.verdicts.push(explain::build_failure(problem, &fault));
            return Ok(());
        }
    };
    let Some(crates) = crates else {
        return judge_cases(&setup, setup.judge(), problem, &samples, options, tally);
    };

    // Claimed here, since its failure is no verdict.
    let folder = Scratch::new(&project.work_folder())?;
    let bundling = options.flags.options(crates, Some(problem))?;
    let compiled = cf_bundler::bundle(crates, problem.solution()?, &bundling).and_then(|bundle| {
        setup.warnings.extend_from_slice(bundle.warnings());
        Executable::in_folder(&bundle, folder)
    });
    match compiled {
        Ok(executable) => {
            let judge: Judge = setup.judge_paste(executable.path.clone(), setup.judges_machine());
            judge_cases(&setup, judge, problem, &samples, options, tally)
        }
        Err(error) if error.is::<MachineFault>() => Err(error),
        Err(error) => {
            let fault = Fault::new(Verdict::CompileError, format!("{error:#}"));
            tally.verdicts.push(explain::build_failure(problem, &fault));
            Ok(())
        }
    }
}

/// A sample that lacks its answer is an error, but only after it and the others have run.
fn judge_cases(
    setup: &Setup,
    mut judge: Judge,
    problem: &Problem,
    samples: &[Sample],
    options: &Options,
    tally: &mut Tally,
) -> Result<()> {
    setup.warnings.iter().for_each(display::warn);
    let mut table = Table::new(problem, samples, options.verbose);
    let is_chosen: bool = !options.cases.is_empty();
    let mut completeness: Result<()> = Ok(());
    for sample in samples {
        let case: Case = sample.read()?;
        let place = || format!("samples/{}/{}", problem.name, sample.name);
        let needs_verdict: bool = !is_chosen && !sample.may_lack_answer();
        let findings: CaseResult = match judge.examine(&case, needs_verdict) {
            Ok(findings) => findings,
            Err(error) => {
                completeness = completeness.and(Err(error.context(place())));
                judge.examine(&case, false).with_context(place)?
            }
        };
        table.show(sample, &case, &findings, is_chosen);
        table.hint(&findings);
        tally.add(&findings);
    }
    completeness
}

/// The samples or files that the names mean. With no names, all the samples.
fn choose(problem: &Problem, names: &[String]) -> Result<Vec<Sample>> {
    let listed: Result<Vec<Sample>> = samples::list(problem);
    if names.is_empty() {
        return listed;
    }
    let mut chosen: Vec<Sample> = Vec::new();
    for name in names {
        let known = listed.iter().flatten();
        let named: Vec<Sample> = known.clone().filter(|s| s.is_named(name)).cloned().collect();
        if !named.is_empty() {
            chosen.extend(named);
        } else if Path::new(name).exists() {
            chosen.push(Sample::of_file(Path::new(name))?);
        } else {
            let known: Vec<String> = listed?.into_iter().map(|sample| sample.name).collect();
            let (problem, known) = (&problem.name, clip(&known.join(", ")));
            bail!("`{name}` is neither a file nor a sample of {problem}, which has {known}");
        }
    }
    Ok(chosen)
}
