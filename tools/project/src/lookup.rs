//! Which problem the user means.

use crate::{Config, Link, Problem, Project, paths_in, text};
use anyhow::{Context, Result, bail};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// `archive/CONTEST/` has a file for each problem, named after it with this added.
pub const RECORD_SUFFIX: &str = ".moved.toml";

impl Project {
    /// Finds a problem by its name, by its letter in the contest being worked on, by the start of its
    /// name, or by a path, which a shell can complete.
    pub fn resolve(&self, typed: &str) -> Result<Problem> {
        let problems: Vec<Problem> = self.problems_by_recency();
        let named: Option<Problem> = problems.iter().find(|p| p.name == typed).cloned();
        if let Some(problem) = named.or_else(|| self.problem_at(Path::new(typed))) {
            return Ok(problem);
        }
        let start: String = typed.to_lowercase();
        let mut found: Vec<&Problem> = with_letter(&problems, &start)?;
        if found.is_empty() {
            self.refuse_archived(|problem| problem.name == typed)?;
            found.extend(problems.iter().filter(|problem| starts_with(problem, &start)));
            if found.len() != 1 {
                self.refuse_archived(|p| p.link().is_some_and(|link| link.letter == start))?;
            }
        }
        let mut names: Vec<&str> = found.iter().map(|problem| problem.name.as_str()).collect();
        names.sort_unstable();
        match found[..] {
            [] => self.refuse_archived(|p| starts_with(p, &start)).and(self.problem(typed)),
            [only] => Ok(only.clone()),
            _ => bail!("`{typed}` is ambiguous; it could be {}", text::list_some(&names)),
        }
    }

    /// The problem whose solution or samples folder is at a path.
    pub fn problem_at(&self, path: &Path) -> Option<Problem> {
        let is_given = |own: &Path| same_file::is_same_file(path, own).unwrap_or(false);
        let mut problems = self.problems().into_iter().filter(|_| path.exists());
        problems.find(|p| is_given(&p.samples) || p.source.as_deref().is_some_and(is_given))
    }

    /// The problems, from the one whose solution was saved last.
    fn problems_by_recency(&self) -> Vec<Problem> {
        let mut problems: Vec<Problem> = self.problems();
        let saved = |problem: &Problem| problem.source.as_ref()?.metadata().ok()?.modified().ok();
        problems.sort_by_cached_key(|problem| Reverse(saved(problem)));
        problems
    }

    /// What lies directly in each contest's folder.
    pub fn files_in_archive(&self) -> BTreeSet<PathBuf> {
        paths_in(&self.root.join("archive")).flat_map(|contest| paths_in(&contest)).collect()
    }

    /// If archived problems fit, the error tells how to restore the one that was archived last.
    fn refuse_archived(&self, fits: impl Fn(&Problem) -> bool) -> Result<()> {
        let dated_name = |record: &PathBuf| {
            let name: &str = record.file_name()?.to_str()?.strip_suffix(RECORD_SUFFIX)?;
            let samples: PathBuf = record.with_file_name("samples").join(name);
            let problem = Problem { samples, ..self.problem_named(name) };
            fits(&problem).then_some((record.metadata().ok()?.modified().ok(), problem.name))
        };
        let Some((_, name)) = self.files_in_archive().iter().filter_map(dated_name).max() else {
            return Ok(());
        };
        bail!("`{name}` is in the archive; `cargo archive --restore {name}` brings it back")
    }
}

impl Problem {
    /// The contest and the letter, if `problem.toml` has a link that names them.
    pub fn link(&self) -> Option<Link> {
        Config::read(&self.samples).ok()?.link()
    }
}

/// The problems with a letter in the contest being worked on. With no `c`, `c` fits `c1` and `c2`.
fn with_letter<'a>(latest_first: &'a [Problem], letter: &str) -> Result<Vec<&'a Problem>> {
    let is_number = |text: &str| text.chars().all(|c| c.is_ascii_digit());
    let contest: String = current_contest(latest_first, letter).unwrap_or_default();
    let (mut exact, mut numbered) = (Vec::new(), Vec::new());
    for problem in latest_first {
        let Some(link) = problem.link().filter(|link| link.contest == contest) else { continue };
        match link.letter.strip_prefix(letter) {
            Some("") => exact.push(problem),
            Some(rest) if is_number(rest) => numbered.push(problem),
            _ => {}
        }
    }
    let found: Vec<&Problem> = if exact.is_empty() { numbered } else { exact };
    // A broken `problem.toml` may hide the letter, or a later contest than the one that has it.
    if letter.len() <= 3 && letter.get(1..).is_some_and(is_number) {
        let later = latest_first.iter().take_while(|p| found.iter().all(|f| f.name != p.name));
        for problem in later.filter(|problem| found.is_empty() || !starts_with(problem, &contest)) {
            Config::read(&problem.samples)
                .with_context(|| format!("cannot tell which problem has the letter `{letter}`"))?;
        }
    }
    Ok(found)
}

/// The contest of the latest problem that has a link. There is none if a problem with no link is later
/// still and its name starts with what was typed, since that one is then meant.
fn current_contest(latest_first: &[Problem], typed: &str) -> Option<String> {
    let has_url = |problem: &Problem| Config::read(&problem.samples).is_ok_and(|c| c.url.is_some());
    let latest =
        latest_first.iter().find(|problem| has_url(problem) || starts_with(problem, typed))?;
    Some(latest.link()?.contest)
}

fn starts_with(problem: &Problem, start: &str) -> bool {
    !start.is_empty() && problem.name.to_lowercase().starts_with(start)
}
