//! Prints each case's verdict, and sums them up.

use crate::display::{self, say};
use crate::explain::{self, Detail};
use crate::status::Status;
use anyhow::{Error, Result};
use cf_judge::CaseResult;
use cf_project::samples::Sample;
use cf_project::{Case, Problem, Verdict};
use std::collections::HashSet;

/// The lines for one problem's cases.
pub struct Table<'a> {
    problem: &'a Problem,
    name_width: usize,
    is_verbose: bool,
    hints_given: HashSet<String>,
}

impl<'a> Table<'a> {
    pub fn new(problem: &'a Problem, samples: &[Sample], is_verbose: bool) -> Self {
        let widths = samples.iter().map(|sample| sample.name.chars().count());
        let name_width: usize = widths.max().unwrap_or_default();
        Self { problem, name_width, is_verbose, hints_given: HashSet::new() }
    }

    /// A case that nothing checked shows its output, and so does one that `is_chosen` and has no answer.
    pub fn show(&mut self, sample: &Sample, case: &Case, result: &CaseResult, is_chosen: bool) {
        let detail: Detail = if self.is_verbose {
            Detail::All
        } else if result.is_unchecked || (is_chosen && case.answer().is_none()) {
            Detail::Output
        } else {
            Detail::Brief
        };
        let (problem, width) = (&self.problem.name, self.name_width);
        say(format!("{problem}/{:width$}  {}", sample.name, explain::headline(result)));
        display::say_indented(&explain::details(case, result, detail));
        if result.is_overflow_unchecked {
            display::say_indented(&display::note(explain::NO_OVERFLOW_CHECKS));
        }
        // A hint is given once, however many cases it fits.
        if result.hint.as_ref().is_some_and(|hint| self.hints_given.insert(hint.clone())) {
            display::say_hint(result, "    ");
        }
    }
}

#[derive(Default)]
pub struct Tally {
    pub verdicts: Vec<Verdict>,
    /// Cases that ran, with nothing to say that their output is right.
    pub unchecked: u64,
    /// Problems that could not be judged.
    pub broken: u64,
}

impl Tally {
    pub fn add(&mut self, result: &CaseResult) {
        if result.is_unchecked {
            self.unchecked += 1;
        } else {
            self.verdicts.push(result.verdict());
        }
    }

    /// Shows and counts a program that does not compile. Any other error is passed on.
    pub fn add_build_failure(&mut self, problem: &Problem, error: Error) -> Result<()> {
        explain::build_failure(problem, error).map(|verdict| self.verdicts.push(verdict))
    }

    pub fn status(&self) -> Status {
        let broken = (self.broken > 0).then_some(Status::Unusable);
        let statuses = self.verdicts.iter().copied().map(Status::from);
        statuses.chain(broken).max().unwrap_or(Status::Success)
    }

    /// Such as `failed: 1 AC, 2 WA`, if anything ran.
    pub fn summary(&self) -> Option<String> {
        let result: &str = match self.status() {
            _ if self.verdicts.is_empty() && self.unchecked == 0 => return None,
            Status::Success if self.verdicts.is_empty() => "done",
            Status::Success => "passed",
            _ => "failed",
        };
        let mut verdicts: Vec<Verdict> = self.verdicts.clone();
        verdicts.sort_by_key(|&verdict| verdict as u8);
        let runs = verdicts.chunk_by(Verdict::eq);
        let mut parts: Vec<String> = runs.map(|run| format!("{} {}", run.len(), run[0])).collect();
        if self.unchecked > 0 {
            parts.push(format!("{} ran with no verdict", self.unchecked));
        }
        if self.broken > 0 {
            parts.push(format!("{} not judged", display::count(self.broken, "problem")));
        }
        Some(format!("{result}: {}", parts.join(", ")))
    }
}
