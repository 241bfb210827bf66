//! One file per command.

pub mod bundle;
pub mod judge;
pub mod new_problem;
pub mod stress;

use crate::display;
use anyhow::Result;
use cf_judge::{Fault, Problem, Project, Verdict};
use std::path::Path;

/// The exit status. The worst one of a run wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// The solution is at fault.
    Failure = 1,
    /// The command, the samples or the referee are at fault.
    Unusable = 2,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Success,
            Verdict::RefereeFailed => Self::Unusable,
            _ => Self::Failure,
        }
    }
}

fn project() -> Result<Project> {
    Project::find(Path::new("."))
}

/// Takes a name, or the path of a problem's source or samples, which a shell can complete.
fn find_problem(project: &Project, name: &str) -> Result<Problem> {
    let is_given = |path: &Path| same_file::is_same_file(name, path).unwrap_or(false);
    let mut problems = project.problems().into_iter();
    let by_path =
        problems.find(|p| is_given(&p.samples) || p.source.as_deref().is_some_and(is_given));
    by_path.map_or_else(|| project.problem(name), Ok)
}

/// Shows why a solution or referee could not be built.
fn report_build(problem: &Problem, fault: &Fault) -> Verdict {
    display::say(format!("{}  {}", problem.name, display::verdict(fault.verdict)));
    display::say_indented(&fault.reason);
    fault.verdict
}
