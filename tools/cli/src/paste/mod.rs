//! The one way from a problem to its paste. [`prepare`] alone decides whether a paste is ready.
//!
//! ```text
//!            ┌─> tested build ─> verdicts ───────────────────┐
//! problem ───┤                                               ├─> Ready | NotReady
//!            └─> paste ─> built and run as the judge does ───┘
//! ```

mod buffer;
mod comparison;
mod draft;
mod flags;
mod outcome;
mod tested;

pub use draft::{BuiltPaste, Draft};
pub use flags::Flags;
pub use outcome::{Outcome, Paste, Reason};

use crate::judging::Show;
use crate::{display, large_failure};
use anyhow::Result;
use cf_judge::Setup;
use cf_project::threads::joined;
use cf_project::{Config, Fault, Problem, Project, Site};
use comparison::Comparison;
use outcome::Checks;
use std::cell::OnceCell;
use std::path::Path;
use std::thread;

pub struct Request<'a> {
    pub source: &'a Path,
    /// There is none for a file that is no problem's solution.
    pub problem: Option<&'a Problem>,
    pub flags: &'a Flags,
    pub show: Show,
    pub is_verbose: bool,
    pub is_forced: bool,
    /// Whether anything is compiled and run.
    pub is_checked: bool,
}

/// Prints the verdicts and the detail of each reason, but not the outcome. An error is the user's
/// usage or the machine's fault, and says nothing about the solution.
pub fn prepare(project: &Project, request: &Request) -> Result<Outcome> {
    check(project, request).or_else(|error| {
        let no_paste: Fault = error.downcast()?;
        Ok(Outcome::NotReady(Reason::told(&no_paste.reason).firm()))
    })
}

fn check(project: &Project, request: &Request) -> Result<Outcome> {
    let Request { source, problem, flags, is_forced, is_checked, .. } = *request;
    let site: &'static Site = flags.site(problem)?;
    // It is not scoped, so that a failed sample does not wait for it.
    let drafting = thread::spawn({
        let (project, source, flags) = (project.clone(), source.to_owned(), flags.clone());
        move || Draft::of(project, &source, &flags, site)
    });
    let mut checks = Checks::default();
    let mut setup: Option<Setup> = None;
    if is_checked && let Some(problem) = problem {
        setup = tested::run(project, problem, site, request, &mut checks)?;
        checks.reasons.extend(large_failure::reason(project, problem).as_deref().map(Reason::new));
    }
    if let Some(reason) = checks.standing_reason(is_forced) {
        return Ok(Outcome::NotReady(reason));
    }

    let draft: &Draft = &joined(drafting.join())?;
    checks.is_config_broken = problem.is_some_and(|problem| Config::of(problem).is_err());
    draft.bundle.warnings.iter().for_each(display::warn);
    checks.reasons.extend(draft.bundle.objections.iter().map(|text| Reason::told(text)));
    let misuse = problem.and_then(|problem| buffer::misuse(problem, &draft.bundle, &checks.runs));
    checks.reasons.extend(misuse);
    // rustc takes every core, so it has waited for the verdicts.
    if is_checked && checks.standing_reason(is_forced).is_none() {
        let paste: &BuiltPaste = &draft.build(setup.as_ref())?;
        checks.reasons.extend(paste.checked.objections.iter().map(|text| Reason::told(text)));
        checks.is_compiled = true;
        checks.is_version_checked = paste.checked.is_version_checked;
        if let (Some(problem), Some(setup)) = (problem, &setup) {
            let without_flag = OnceCell::new();
            Comparison { problem, setup, draft, paste, without_flag }.run(&mut checks);
        }
    }

    if project.files_read().has_changed() {
        let text: &str = "one of its files changed while it was being checked";
        checks.reasons.push(Reason::new(text).firm());
    }
    Ok(match checks.standing_reason(is_forced) {
        Some(reason) => Outcome::NotReady(reason),
        None => Outcome::Ready(Paste::new(draft, &checks)),
    })
}
