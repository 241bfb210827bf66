//! The brute force: which one `--against` names, and whether it passes the samples.

use crate::display::{self, say};
use crate::explain::{self, Detail};
use anyhow::{Result, ensure};
use cf_judge::samples::{self, Sample};
use cf_judge::stress::{Audit, StressTest};
use cf_judge::text::clip;
use cf_judge::{Case, Problem, Project};
use std::path::{Path, PathBuf};

/// The source of the brute force that `--against` names.
pub fn find(project: &Project, problem: &Problem, other: &str) -> Result<PathBuf> {
    let files = [PathBuf::from(other), problem.samples.join(other)];
    if let Some(file) = files.into_iter().find(|file| file.is_file()) {
        return Ok(file);
    }
    ensure!(Path::new(other).extension().is_none(), "there is no file {other}");
    let rival: Problem = project.resolve(other)?;
    ensure!(rival.name != problem.name, "`{other}` is {} itself", problem.name);
    Ok(rival.solution()?.to_owned())
}

/// Tries it on a problem's samples, and shows the one that it fails.
pub fn passes_samples(hunt: &StressTest, problem: &Problem) -> Result<bool> {
    let (samples, cases) = read_samples(problem).unwrap_or_else(|error| {
        display::warn(format!("the brute force is not checked: {error:#}"));
        Default::default()
    });
    let Audit { too_large, failure, .. } =
        display::busy("checking the brute force", || hunt.audit(&cases))?;
    if !too_large.is_empty() {
        let names: Vec<&str> = too_large.iter().map(|&index| &*samples[index].name).collect();
        let names: String = clip(&names.join(", "));
        say(display::note(format!(
            "the brute force is too slow, or needs too much memory, to be checked on {names}"
        )));
    }
    let Some((index, findings)) = failure else { return Ok(true) };
    let (verdict, sample) = (display::verdict(findings.verdict()), &samples[index].name);
    say(format!("{verdict}: the brute force fails samples/{}/{sample}", problem.name));
    display::say_indented(&explain::details(&cases[index], &findings, Detail::Brief));
    let setting = findings.hint.filter(|_| !findings.is_hint_general);
    setting.into_iter().map(display::note).for_each(say);
    say("nothing was saved; mend the brute force or its HAS_T, or give `cargo stress` --no-check");
    Ok(false)
}

fn read_samples(problem: &Problem) -> Result<(Vec<Sample>, Vec<Case>)> {
    let samples: Vec<Sample> = samples::all(problem)?;
    let cases: Vec<Case> = samples.iter().map(Sample::read).collect::<Result<_>>()?;
    Ok((samples, cases))
}
