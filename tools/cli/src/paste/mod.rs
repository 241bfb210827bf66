//! A bundle for a problem's judge, with what is known of it from running it.

mod comparison;
mod flags;
mod suite;

pub use flags::Flags;
pub use suite::{Suite, Trial};

use crate::display;
use anyhow::Result;
use cf_bundler::Bundle;
use cf_project::{Project, Scratch, Site};
use std::path::PathBuf;

/// A bundle, compiled as the judge would. It is removed with this.
pub struct Executable {
    pub path: PathBuf,
    _folder: Scratch,
}

impl Executable {
    pub fn of(bundle: &Bundle, project: &Project) -> Result<Self> {
        Self::in_folder(bundle, Scratch::new(&project.work_folder())?)
    }

    pub fn in_folder(bundle: &Bundle, folder: Scratch) -> Result<Self> {
        Ok(Self { path: bundle.compile(folder.path())?, _folder: folder })
    }
}

/// How far a bundle was checked.
#[derive(Clone, Copy, Default)]
pub struct Checks {
    is_compiled: bool,
    pub passed: u64,
    pub failed: u64,
    /// Samples that have no answer, or could not be run.
    pub unchecked: u64,
}

impl Checks {
    pub fn none() -> Self {
        Self::default()
    }

    pub fn compiled() -> Self {
        Self { is_compiled: true, ..Self::default() }
    }

    fn describe(self) -> String {
        let Self { is_compiled, passed, failed, unchecked } = self;
        let judged = format!("{passed} of {} passed", display::count(passed + failed, "sample"));
        match (passed + failed, unchecked) {
            _ if !is_compiled => "samples skipped, not compiled".to_owned(),
            (0, 0) => "compiles, samples not run".to_owned(),
            (0, _) => format!("compiles, {} unchecked", display::count(unchecked, "sample")),
            (_, 0) => format!("compiles, {judged}"),
            _ => format!("compiles, {judged}, {unchecked} more unchecked"),
        }
    }
}

pub struct Paste {
    pub bundle: Bundle,
    /// Its size, and what is known of it, for the line of report.
    pub report: String,
}

impl Paste {
    /// Prints the bundle's warnings.
    pub fn new(bundle: Bundle, site: &Site, checks: Checks) -> Self {
        bundle.objections().iter().chain(bundle.warnings()).for_each(display::warn);
        let (text, Site { name, size_limit, .. }) = (bundle.text(), site);
        if site.size_of(text) + text.lines().count() > *size_limit {
            display::warn("it is over the limit if the paste turns its line ends into CRLF");
        }
        let size =
            format!("{:.1} KB of {} KB", site.size_of(text) as f64 / 1024.0, size_limit / 1024);
        let (bytes, edition, checks) = (text.len(), bundle.edition(), checks.describe());
        let report = format!("{size} ({bytes} bytes), for {name}, edition {edition}, {checks}");
        Self { bundle, report }
    }
}
