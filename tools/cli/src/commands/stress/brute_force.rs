//! The brute force: which one `--against` names, and whether it passes the samples.

use crate::display::{self, say};
use crate::explain::{self, Detail};
use anyhow::{Result, ensure};
use cf_judge::stress::StressTest;
use cf_judge::{CaseResult, Judge, Role};
use cf_project::samples::{self, Sample};
use cf_project::text::list_some;
use cf_project::{Case, Fault, Problem, Project, Verdict};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// No sample is started after this long.
const BUDGET: Duration = Duration::from_secs(5);
/// It is halved after each sample that is too slow, so that a few of them do not keep the rest out.
const FIRST_ALLOWANCE: Duration = Duration::from_millis(1500);
const LEAST_ALLOWANCE: Duration = Duration::from_millis(100);

/// The source of the brute force that `--against` names.
pub fn find(project: &Project, problem: &Problem, other: &str) -> Result<PathBuf> {
    let files = [PathBuf::from(other), problem.samples.join(other)];
    if let Some(file) = files.into_iter().find(|file| file.is_file()) {
        return Ok(file);
    }
    ensure!(Path::new(other).extension().is_none(), "there is no file {other}");
    let found: Problem = project.resolve(other)?;
    ensure!(found.name != problem.name, "`{other}` is {} itself", problem.name);
    Ok(found.solution()?.to_owned())
}

/// Tries it on those samples that have an answer, from the shortest, and shows the one that it fails.
pub fn passes_samples(test: &StressTest, problem: &Problem) -> bool {
    // A file that cannot be read is for `cargo judge` to name. It keeps no other from being tried.
    let listed: Vec<Sample> = samples::with_strays(problem).unwrap_or_default().0;
    let mut cases: Vec<(&str, Case)> =
        listed.iter().filter_map(|sample| Some((&*sample.name, sample.read().ok()?))).collect();
    cases.sort_by_key(|(_, case)| case.text().len());
    let mut judge: Judge = test.setup.judge();
    let (started, mut allowance) = (Instant::now(), FIRST_ALLOWANCE);
    let mut too_large: Vec<&str> = Vec::new();
    let failure = display::busy("checking the brute force", || {
        for (name, case) in &cases {
            let Some(answer) = case.answer() else { continue };
            let is_in_time: bool = started.elapsed() < BUDGET;
            let tried = is_in_time.then(|| judge.try_brute_force(case.text(), answer, allowance));
            match tried.as_ref().map(CaseResult::verdict) {
                Some(Verdict::Accepted) => continue,
                None | Some(Verdict::TimeLimit | Verdict::MemoryLimit) => too_large.push(name),
                Some(_) => return Some((name, case, tried?)),
            }
            allowance = LEAST_ALLOWANCE.max(allowance / 2);
        }
        None
    });
    if !too_large.is_empty() {
        let cause: &str = "the brute force is too slow, or needs too much memory,";
        say(display::note(format!("{cause} to be checked on {}", list_some(&too_large))));
    }
    let Some((sample, case, mut result)) = failure else { return true };
    if result.verdict() != Verdict::RefereeFailed {
        result.fault = Some(Fault::of_role(Role::BruteForce, result.reason()));
    }
    let verdict: String = display::verdict(result.verdict());
    say(format!("{verdict}: the brute force fails samples/{}/{sample}", problem.name));
    display::say_indented(&explain::details(case, &result, Detail::Brief));
    let setting = result.hint.filter(|_| !result.is_hint_general);
    setting.into_iter().map(display::note).for_each(say);
    say("nothing was saved; mend the brute force or its HAS_T, or give `cargo stress` --no-check");
    false
}
