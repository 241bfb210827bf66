//! `cargo stress`.

use super::{Status, find_problem, project};
use crate::display::{self, say};
use anyhow::{Context, Result};
use cf_judge::stress::{Failure, Outcome, Stress};
use cf_judge::{Case, Problem, Profile, Program, Project, Settings, Verdict, samples};
use indicatif::{ProgressBar, ProgressStyle};
use std::time::{Duration, Instant};

const DEFAULT_CASES: u64 = 1000;

/// Hunt for a failing case, shrink it, and save it as a sample
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo stress my-problem --seconds 10\n  cargo stress my-problem --seed 7 --cases 500"
)]
pub struct Options {
    /// A problem whose referee has a generator
    problem: String,
    /// Repeat an earlier run [default: a random seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many cases [default: 1000, unless --seconds is given]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<Duration>,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds >= 0.01);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("use a number, 0.01 or more")
}

pub fn run(options: &Options) -> Result<Status> {
    let project = project()?;
    let problem = find_problem(&project, &options.problem)?;
    let name = &problem.name;
    let limits = Settings::read(&problem.samples)?.limits();
    let built = display::busy(format!("building {name}"), || {
        let referee = project.build_referee(&problem, Profile::Debug)?.with_context(|| {
            format!("{name} has no referee; `cargo new-problem {name} --add-referee brute-force` starts one")
        })?;
        anyhow::Ok(
            project
                .build_solution(&problem, Profile::Release)?
                .and_then(|solution| Ok((solution, referee?))),
        )
    })?;
    let (solution, referee) = match built {
        Ok(built) => built,
        Err(fault) => return Ok(super::report_build(&problem, &fault).into()),
    };

    let stress = Stress {
        program: Program::new(solution, limits),
        referee,
        seed: options.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
        cases: options.cases.or(options.seconds.is_none().then_some(DEFAULT_CASES)),
        time: options.seconds,
    };
    say(format!("{name}: seed {}", stress.seed));
    let (bar, started) = (progress_bar(&stress)?, Instant::now());
    let outcome = stress.hunt(|| bar.inc(1));
    bar.finish_and_clear();
    match outcome.with_context(|| display::relative(&problem.referee, &project.root).to_string())? {
        Outcome::Passed { cases } => {
            say(format!(
                "passed: {} in {:.1} s",
                display::count(cases, "case"),
                started.elapsed().as_secs_f64()
            ));
            Ok(Status::Success)
        }
        Outcome::Failed(failure) => shrink_and_save(&project, &problem, &stress, *failure),
    }
}

fn progress_bar(stress: &Stress) -> Result<ProgressBar> {
    let Some(time) = stress.time.filter(|_| stress.cases.is_none()) else {
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} cases, {elapsed}")?;
        return Ok(ProgressBar::new(stress.cases.unwrap_or_default()).with_style(style));
    };
    // The bar fills with the time, while the position counts cases.
    let clock = move |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
        let filled = (40.0 * state.elapsed().div_duration_f64(time).min(1.0)) as usize;
        let _ = write!(out, "{:░<40}", "█".repeat(filled));
    };
    let style =
        ProgressStyle::with_template("{clock} {pos} cases, {elapsed}")?.with_key("clock", clock);
    Ok(ProgressBar::no_length().with_style(style))
}

fn shrink_and_save(
    project: &Project,
    problem: &Problem,
    stress: &Stress,
    mut failure: Failure,
) -> Result<Status> {
    let verdict = failure.report.verdict;
    let blames_solution = verdict != Verdict::RefereeFailed;
    say(format!("{} on case {}", display::verdict(verdict), failure.number));
    if blames_solution {
        display::busy("shrinking".to_owned(), || stress.shrink(&mut failure));
    }
    if let Some(Case::Batch { input: text, .. } | Case::Secret(text)) = &failure.case {
        say(if blames_solution { "the smallest failing case found:" } else { "the case:" });
        display::say_indented(&display::case(text));
    }
    say(failure.report.explanation());
    if let Some(case) = failure.case.filter(|_| blames_solution) {
        let saved = samples::save(problem, "stress", &case)?;
        let names: Vec<String> =
            saved.iter().map(|path| display::relative(path, &project.root).to_string()).collect();
        say(format!("saved as {}", names.join(" and ")));
    }
    Ok(verdict.into())
}
