//! What the tested build makes of the samples. What would check a solution may be missing or broken:
//! that is said, and the samples still run if they can.

use super::outcome::Checks;
use super::{Reason, Request};
use crate::display::{say, warn};
use crate::judging::{self, Judged, Show};
use crate::verdicts::Tally;
use anyhow::Result;
use cf_judge::{Judge, Purpose, Setup};
use cf_project::{Config, Fault, Problem, Project, Site, Verdict, samples};

/// There is no setup if the solution does not compile, or if what it needs to run is broken.
pub fn run(
    project: &Project,
    problem: &Problem,
    site: &Site,
    request: &Request,
    checks: &mut Checks,
) -> Result<Option<Setup>> {
    let mut tally = Tally::default();
    let setup: Option<Setup> = build(project, problem, site, &mut tally)?;
    if let Some(setup) = &setup {
        let (samples, strays) = samples::with_strays(problem)
            .unwrap_or_else(|error| (Vec::new(), vec![format!("{error:#}")]));
        strays.iter().for_each(warn);
        if samples.is_empty() {
            say(format!("{} has no samples; {}", problem.name, samples::first_step(problem)));
        }
        let mut judge: Judge = setup.judge();
        let examine = |case: &_, needs_verdict: bool| judge.examine(case, needs_verdict);
        let view = (request.show, request.is_verbose);
        let Judged { runs, errors } =
            judging::judge_samples(problem, &samples, view, &mut tally, examine);
        errors.iter().for_each(warn);
        checks.runs = runs;
        checks.runs.retain(|run| run.result.verdict() != Verdict::RefereeFailed);
        checks.not_run = (samples.len() + strays.len() - checks.runs.len()) as u64;
    } else if tally.verdicts.contains(&Verdict::CompileError) {
        checks.reasons.push(Reason::new("it does not compile").firm());
    }
    for run in &checks.runs {
        if let Some(Fault { verdict, reason }) = &run.result.fault {
            checks.reasons.push(Reason::new(&format!("{verdict} on {}: {reason}", run.name)));
        }
    }
    if request.show != Show::Failures {
        tally.summary().inspect(|summary| say(summary));
    }
    Ok(setup)
}

fn build(
    project: &Project,
    problem: &Problem,
    site: &Site,
    tally: &mut Tally,
) -> Result<Option<Setup>> {
    match judging::build(project, problem, &Purpose::Samples, site) {
        Ok(setup) => return Ok(Some(setup)),
        Err(error) => tally.add_build_failure(problem, error).unwrap_or_else(warn),
    }
    if tally.verdicts.contains(&Verdict::CompileError) {
        return Ok(None);
    }
    // If the error was the solution's own, it comes again.
    match judging::build(project, problem, &Purpose::Alone, site) {
        Ok(setup) => Ok(runs_alone(problem).then_some(setup)),
        Err(error) => tally.add_build_failure(problem, error).map(|()| None),
    }
}

/// Whether the samples are inputs for one plain run.
fn runs_alone(problem: &Problem) -> bool {
    Config::sound_part(&problem.samples).runs.is_none() && !samples::are_played(problem)
}
