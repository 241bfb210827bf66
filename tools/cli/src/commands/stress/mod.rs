//! `cargo stress`.

mod brute_force;
mod failure;
mod progress;
mod seen;

use crate::display::{self, say};
use crate::explain;
use crate::status::Status;
use anyhow::{Result, ensure};
use cf_judge::stress::{Outcome, StressTest};
use cf_judge::{Plan, Problem, Profile, Project, Purpose, Role, Setup, Usage};
use cf_project::Config;
use failure::shrink_and_save;
use progress::Progress;
use seen::{Seen, worst};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const DEFAULT_CASES: u64 = 1000;
const DEFAULT_LARGE_CASES: u64 = 3;

/// StressTest for a failing case, shrink it, and save it as a sample
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:
  cargo stress my-problem --seconds 10
  cargo stress my-problem --against slow.py --seed 7 --cases 500
  cargo stress my-problem --large")]
pub struct Options {
    /// The problem: its name, the start of that, or its letter
    problem: String,
    /// The brute force: the path of a program, or another problem, which also lends its generator if need be
    #[arg(long, value_name = "OTHER", conflicts_with = "large")]
    against: Option<String>,
    /// Try a few cases of the largest size, for their time and memory alone
    #[arg(long)]
    large: bool,
    /// Do not try the brute force on the samples first
    #[arg(long)]
    no_check: bool,
    /// Repeat an earlier run [default: a random seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many cases [default: 1000, or 3 with --large, unless --seconds is given]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Set by a round, which has no terminal for a bar, and ends the hunt itself.
    #[arg(skip)]
    is_endless: bool,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds >= 0.01);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("use a number, 0.01 or more")
}

pub fn run(options: &Options) -> Result<Status> {
    let project: Project = super::project()?;
    let problem: Problem = project.resolve(&options.problem)?;
    stress(&project, &problem, options)
}

/// The default hunt, until a case fails.
pub fn endless(project: &Project, problem: &Problem) -> Result<Status> {
    stress(project, problem, &Options { is_endless: true, ..Options::default() })
}

fn stress(project: &Project, problem: &Problem, options: &Options) -> Result<Status> {
    let name: &str = &problem.name;
    let against = options.against.as_ref().map(|other| brute_force::find(project, problem, other));
    let against: Option<PathBuf> = against.transpose()?;
    let rival: Option<Problem> = against.as_ref().and_then(|source| project.problem_at(source));
    ensure!(
        may_generate(problem)? || rival.as_ref().map_or(Ok(false), may_generate)?,
        "{name} has no referee or generator; `cargo new-problem {name} --add-referee brute-force` \
         starts one, or name a generator in problem.toml"
    );
    let purpose = if options.large { Purpose::Limits } else { Purpose::Stress { against } };
    let plan = Plan { purpose, solution: Some(Profile::Release), finds_overflow: true };
    let mut hunt: StressTest = match Setup::prepare(project, problem, &plan)? {
        Ok(setup) => options.hunt(setup),
        Err(fault) => return Ok(explain::build_failure(problem, &fault).into()),
    };
    hunt.setup.warnings.iter().for_each(display::warn);

    let lender: Option<Problem> = rival.filter(|_| !hunt.has(Role::Generator));
    if let Some(lender) = &lender {
        let plan = Plan { purpose: Purpose::Limits, solution: None, finds_overflow: false };
        hunt.setup = match Setup::prepare(project, lender, &plan)? {
            Ok(lent) => hunt.setup.with_generator_of(lent),
            Err(fault) => return Ok(explain::build_failure(lender, &fault).into()),
        };
    }
    ensure!(hunt.has(Role::Generator), "the referee has no generator, and problem.toml names none");
    ensure!(
        options.against.is_none()
            || !hunt.has(Role::Interactor)
            || hunt.setup.config.interactor.is_some(),
        "--against has no use here: the referee's interactor takes no answer"
    );
    // An easy version's solution need not pass the hard one's samples, unless it gets the hard one's cases.
    if !options.no_check && !brute_force::passes_samples(&hunt, lender.as_ref().unwrap_or(problem))?
    {
        return Ok(Status::Unusable);
    }
    let origin = lender.map(|lender| format!(", with the generator of {}", lender.name));
    let until: &str = if options.is_endless { ", until a case fails" } else { "" };
    say(format!("{name}: seed {}{}{until}", hunt.seed, origin.unwrap_or_default()));
    run_hunt(project, problem, &hunt)
}

/// Only a referee that is built can tell whether it has a generator.
fn may_generate(problem: &Problem) -> Result<bool> {
    Ok(problem.referee.exists() || Config::read(&problem.samples)?.generator.is_some())
}

impl Options {
    fn hunt(&self, setup: Setup) -> StressTest {
        let usual: u64 = if self.large { DEFAULT_LARGE_CASES } else { DEFAULT_CASES };
        let is_counted: bool = self.seconds.is_none() && !self.is_endless;
        StressTest {
            setup,
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
            cases: self.cases.or(is_counted.then_some(usual)),
            time: self.seconds,
            is_large: self.large,
        }
    }
}

fn run_hunt(project: &Project, problem: &Problem, hunt: &StressTest) -> Result<Status> {
    let state = Mutex::new((Progress::of(hunt), Seen::default()));
    let outcome = hunt.run(|number, case, findings| {
        let (progress, seen) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        seen.add(number, case, findings);
        if let Some(line) = progress.count_case() {
            seen.show_overflows(number);
            say(format!("{}: {line}", problem.name));
        }
    });
    let (progress, mut seen) = state.into_inner().unwrap_or_else(PoisonError::into_inner);
    let seconds: f64 = progress.finish().as_secs_f64();
    let status: Result<Status> = match outcome? {
        Outcome::Passed { cases } => {
            seen.show_overflows(u64::MAX);
            let scope: &str = if seen.is_unchecked { ", for crashes and limits only" } else { "" };
            say(format!("passed: {} in {seconds:.1} s{scope}", display::count(cases, "case")));
            Ok(Status::Success)
        }
        Outcome::Failed(failure) => {
            seen.worst = Usage::peak(seen.worst, failure.findings.usage);
            seen.show_overflows(failure.number);
            shrink_and_save(project, problem, hunt, *failure)
        }
    };
    say(worst(seen.worst, hunt.setup.program.limits));
    status
}
