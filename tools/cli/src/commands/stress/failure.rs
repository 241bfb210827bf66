//! Saves a failing case, shrinks it, and shows it.

use crate::display::{self, say};
use crate::large_failure;
use crate::status::Status;
use anyhow::Result;
use cf_judge::stress::{JudgedCase, Stopped, StressTest};
use cf_project::samples::{self, Sample};
use cf_project::{Case, Problem, Project, Verdict};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub fn shrink_and_save(
    project: &Project,
    problem: &Problem,
    test: &StressTest,
    mut failure: JudgedCase,
) -> Result<Status> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    let (name, verdict): (&str, Verdict) = (&problem.name, failure.result.verdict());
    let blames_solution: bool = !matches!(verdict, Verdict::RefereeFailed | Verdict::CompileError);
    let is_shrunk: bool = blames_solution && !test.is_large;
    let earlier: Vec<Sample> = samples::with_strays(problem)?.0;
    let (folder, stem): (PathBuf, String) = match test.is_large {
        true => large_failure::place(project, name),
        false => (problem.samples.clone(), samples::free_name(problem, samples::STRESS_PREFIX)),
    };
    // The case is saved at once and after each step, so that even a kill loses nothing.
    let save = |case: &Case| samples::save_as(&folder, &stem, case);
    let mut saved: Option<Result<Vec<PathBuf>>> =
        failure.case.as_ref().filter(|_| blames_solution).map(save);
    if blames_solution && test.is_large {
        let reason = format!("{verdict} on a large case: {}", failure.result.reason());
        large_failure::keep(project, problem, &reason)?;
    }
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed));
    say(format!("{} on case {}", display::verdict(verdict), failure.number));
    if is_shrunk {
        let mut on_smaller = |case: &Case| saved = Some(save(case));
        let shrink = || test.shrink(&mut failure, &INTERRUPTED, &mut on_smaller);
        let how: Option<&str> = display::busy("shrinking", shrink).map(|stopped| match stopped {
            Stopped::OutOfBudget => "ran out of its budget",
            Stopped::Interrupted => "was interrupted",
        });
        how.inspect(|how| say(format!("shrinking {how}; a smaller case may exist")));
    }
    if let Some(case) = &failure.case {
        say(if is_shrunk { "the smallest failing case found:" } else { "the case:" });
        display::say_indented(&display::case(case.text()));
    }
    say(failure.result.explanation());
    display::say_hint(&failure.result, "");

    let Some((files, case)) = saved.transpose()?.zip(failure.case) else {
        return Ok(verdict.into());
    };
    if let Some(twin) = earlier.iter().find(|sample| is_shrunk && sample.holds(&case)) {
        files.iter().rev().try_for_each(std::fs::remove_file)?;
        say(format!("already saved as samples/{name}/{}", twin.name));
    } else {
        let files: Vec<String> =
            files.iter().map(|path| display::relative(path, &project.root).to_string()).collect();
        let again = test.is_large.then(|| format!("; `cargo judge {name} {}` runs it", files[0]));
        say(format!("saved as {}{}", files.join(" and "), again.unwrap_or_default()));
    }
    Ok(verdict.into())
}
