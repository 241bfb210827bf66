//! The brute force: which one `--against` names, and whether it passes the samples.

use crate::display::{self, say};
use crate::explain::{self, Detail};
use anyhow::{Result, ensure};
use cf_judge::stress::{BruteForceCheck, StressTest};
use cf_project::samples::{self, Sample};
use cf_project::text::list_some;
use cf_project::{Case, Problem, Project};
use std::path::{Path, PathBuf};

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

/// Tries it on a problem's samples, and shows the one that it fails.
pub fn passes_samples(test: &StressTest, problem: &Problem) -> bool {
    // A file that cannot be read is for `cargo judge` to name. It keeps no other from being tried.
    let listed: Vec<Sample> = samples::with_strays(problem).unwrap_or_default().0;
    let (cases, samples): (Vec<Case>, Vec<Sample>) =
        listed.into_iter().filter_map(|sample| Some((sample.read().ok()?, sample))).unzip();
    let BruteForceCheck { too_large, failure } =
        display::busy("checking the brute force", || test.check_brute_force(&cases));
    if !too_large.is_empty() {
        let names: Vec<&str> = too_large.iter().map(|&index| &*samples[index].name).collect();
        let cause: &str = "the brute force is too slow, or needs too much memory,";
        say(display::note(format!("{cause} to be checked on {}", list_some(&names))));
    }
    let Some((index, result)) = failure else { return true };
    let (verdict, sample) = (display::verdict(result.verdict()), &samples[index].name);
    say(format!("{verdict}: the brute force fails samples/{}/{sample}", problem.name));
    display::say_indented(&explain::details(&cases[index], &result, Detail::Brief));
    let setting = result.hint.filter(|_| !result.is_hint_general);
    setting.into_iter().map(display::note).for_each(say);
    say("nothing was saved; mend the brute force or its HAS_T, or give `cargo stress` --no-check");
    false
}
