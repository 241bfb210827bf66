//! `cargo stress`.

mod brute_force;
mod failure;
mod progress;

use crate::display::{self, say};
use crate::status::Status;
use crate::{explain, judging};
use anyhow::{Result, ensure};
use cf_judge::stress::{JudgedCase, StressTest};
use cf_judge::{Purpose, Role, Setup, Usage};
use cf_project::threads::locked;
use cf_project::{Config, Problem, ProblemKind, Project};
use failure::shrink_and_save;
use progress::Progress;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

const DEFAULT_CASES: u64 = 1000;
const DEFAULT_LARGE_CASES: u64 = 3;

/// Look for a failing case, shrink it, and save it as a sample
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
    /// Set by a round, which has no terminal for a bar, and ends the test itself.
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

/// A round's stress test: until a case fails, or else what `--large` does.
pub fn run_for(project: &Project, problem: &Problem, is_large: bool) -> Result<Status> {
    let options = Options { is_endless: !is_large, large: is_large, ..Options::default() };
    stress(project, problem, &options)
}

fn stress(project: &Project, problem: &Problem, options: &Options) -> Result<Status> {
    let name: &str = &problem.name;
    let against = options.against.as_ref().map(|other| brute_force::find(project, problem, other));
    let against: Option<PathBuf> = against.transpose()?;
    let other: Option<Problem> = against.as_ref().and_then(|source| project.problem_at(source));
    let purpose = if options.large { Purpose::Limits } else { Purpose::Stress { against } };
    let site = Config::read(&problem.samples)?.site_or_codeforces();
    let mut setup: Setup = match judging::build(project, problem, &purpose, site) {
        Ok(setup) => setup,
        Err(error) => return Ok(explain::build_failure(problem, error)?.into()),
    };

    let owner: Option<Problem> = other.filter(|_| !setup.has(Role::Generator));
    if let Some(owner) = &owner
        && let Err(error) = setup.borrow_generator(project, owner)
    {
        return Ok(explain::build_failure(owner, error)?.into());
    }
    let has_generator: bool = setup.has(Role::Generator);
    let kind: &str = setup.config.kind.map_or("brute-force", ProblemKind::referee);
    ensure!(
        has_generator || problem.referee.exists(),
        "{name} has no referee or generator; `cargo new-problem {name} --add-referee {kind}` \
         starts one, or name a generator in problem.toml"
    );
    ensure!(has_generator, "the referee has no generator, and problem.toml names none");
    let takes_answers: bool = !setup.has(Role::Interactor) || setup.is_outside(Role::Interactor);
    let is_of_use: bool = takes_answers || options.against.is_none();
    ensure!(is_of_use, "--against has no use here: the referee's interactor takes no answer");
    let is_ruled: bool = setup.has(Role::Checker) || setup.has(Role::Interactor);
    if setup.config.several_answers && !is_ruled && !options.large {
        say(display::note("several answers are right, so only a checker could find a wrong one"));
    }

    let usual: u64 = if options.large { DEFAULT_LARGE_CASES } else { DEFAULT_CASES };
    let is_counted: bool = options.seconds.is_none() && !options.is_endless;
    let seed: u64 = options.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let cases: Option<u64> = options.cases.or(is_counted.then_some(usual));
    let test = StressTest { setup, seed, cases, time: options.seconds, is_large: options.large };
    // An easy version's solution need not pass the hard one's samples, unless it gets the hard one's cases.
    let is_checked: bool = !options.no_check && test.can_check_brute_force();
    if is_checked && !brute_force::passes_samples(&test, owner.as_ref().unwrap_or(problem)) {
        return Ok(Status::Unusable);
    }
    let origin = owner.map(|owner| format!(", with the generator of {}", owner.name));
    let until: &str = if options.is_endless { ", until a case fails" } else { "" };
    say(format!("{name}: seed {seed}{}{until}", origin.unwrap_or_default()));
    run_cases(project, problem, &test)
}

fn run_cases(project: &Project, problem: &Problem, test: &StressTest) -> Result<Status> {
    let progress = Mutex::new(Progress::of(test));
    let failure: Option<JudgedCase> =
        test.run(|result| locked(&progress).add(&problem.name, result));
    display::flash("");
    let mut progress = locked(&progress);
    progress.worst = Usage::peak(progress.worst, failure.as_ref().and_then(|f| f.result.usage));
    let mut status = Status::Success;
    match failure {
        Some(failure) => status = shrink_and_save(project, problem, test, failure)?,
        None => progress.say_passed(),
    }
    progress.say_worst(test.setup.program.limits);
    Ok(status)
}
