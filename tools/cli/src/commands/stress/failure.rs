//! Shrinks a failing case, shows it, and saves it.

use crate::display::{self, say};
use crate::explain;
use crate::status::Status;
use anyhow::{Context, Result};
use cf_judge::stress::{Failure, Shrunk, StressTest};
use cf_judge::{Case, Problem, Project, Verdict, samples};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub fn shrink_and_save(
    project: &Project,
    problem: &Problem,
    hunt: &StressTest,
    mut failure: Failure,
) -> Result<Status> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    let verdict: Verdict = failure.findings.verdict();
    let blames_solution: bool = verdict != Verdict::RefereeFailed;
    let is_shrunk: bool = blames_solution && !hunt.is_large;
    ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed)).context("cannot handle Ctrl-C")?;
    say(format!("{} on case {}", display::verdict(verdict), failure.number));
    if is_shrunk {
        match display::busy("shrinking", || hunt.shrink(&mut failure, &INTERRUPTED)) {
            Shrunk::Fully => {}
            Shrunk::OutOfBudget => say("shrinking ran out of its budget; a smaller case may exist"),
            Shrunk::Interrupted => say("shrinking was interrupted; a smaller case may exist"),
        }
    }
    if let Some(case) = &failure.case {
        say(if is_shrunk { "the smallest failing case found:" } else { "the case:" });
        display::say_indented(&display::case(case.text()));
    }
    say(failure.findings.report().explanation());
    explain::overflow_note(&failure.findings).inspect(|note| say(note));
    display::say_hint(&failure.findings, "");
    if let Some(case) = failure.case.filter(|_| blames_solution) {
        say(save(project, problem, hunt, &case)?);
    }
    Ok(verdict.into())
}

fn save(project: &Project, problem: &Problem, hunt: &StressTest, case: &Case) -> Result<String> {
    let name: &str = &problem.name;
    let saved: Vec<PathBuf> = if hunt.is_large {
        samples::save_as(
            &project.root.join("target").join("stress"),
            &format!("{name}-large"),
            case,
        )?
    } else if let Some(sample) = samples::find(problem, case) {
        return Ok(format!("already saved as samples/{name}/{}", sample.name));
    } else {
        samples::save(problem, samples::STRESS_PREFIX, case)?
    };
    let files: Vec<String> =
        saved.iter().map(|path| display::relative(path, &project.root).to_string()).collect();
    let again = hunt.is_large.then(|| format!("; `cargo judge {name} {}` runs it", files[0]));
    Ok(format!("saved as {}{}", files.join(" and "), again.unwrap_or_default()))
}
