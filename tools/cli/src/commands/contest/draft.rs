//! The bundle that a job makes beside the solution's build.
//!
//! It starts from what cargo said of the crates before the save. Only cargo knows all that its answer
//! follows from, so it is asked again while the bundle compiles, and another answer means another bundle.

use super::protocol::{Message, send};
use crate::commands::joined;
use crate::paste::{Executable, Flags};
use anyhow::Result;
use cf_bundler::{Bundle, Crates, Options};
use cf_project::{Inputs, Problem, Site};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Two cargos take turns to read the dependencies. If the order is there at once, its build comes first.
const HEAD_START: Duration = Duration::from_millis(80);

/// The project's crates, as they are when a job starts.
pub struct Forecast(JoinHandle<Result<Crates>>);

impl Forecast {
    pub fn start() -> Self {
        Self(thread::spawn(|| {
            thread::sleep(HEAD_START);
            current_crates()
        }))
    }

    /// What was wrong then may have been mended since.
    pub fn crates(self) -> Result<Crates> {
        joined(self.0.join()).or_else(|_| current_crates())
    }
}

pub struct Draft {
    crates: Crates,
    /// An error counts only once the crates are known to be the current ones.
    bundled: Result<(Bundle, &'static Site)>,
}

pub struct Compiled {
    pub bundle: Bundle,
    pub site: &'static Site,
    pub executable: Executable,
}

impl Draft {
    pub fn of(crates: Crates, problem: &Problem, expected: &Inputs) -> Self {
        Self { bundled: bundle(&crates, problem, expected), crates }
    }

    pub fn compile(self, problem: &Problem, expected: &Inputs) -> Result<Compiled> {
        let asked = thread::spawn(current_crates);
        let compiled: Result<Compiled> = compile(self.bundled, &self.crates);
        match joined(asked.join())? {
            current if current == self.crates => compiled,
            current => compile(bundle(&current, problem, expected), &current),
        }
    }
}

fn compile(bundled: Result<(Bundle, &'static Site)>, crates: &Crates) -> Result<Compiled> {
    let (bundle, site) = bundled?;
    Ok(Compiled { executable: Executable::of(&bundle, &crates.project)?, bundle, site })
}

fn current_crates() -> Result<Crates> {
    Crates::of_project(Path::new("."))
}

/// Also tells the round what it read.
fn bundle(
    crates: &Crates,
    problem: &Problem,
    expected: &Inputs,
) -> Result<(Bundle, &'static Site)> {
    let options: Options = Flags::default().options(crates, Some(problem))?;
    let sources = expected.files().filter(|file| !file.starts_with(&problem.samples));
    let is_users = |file: &&PathBuf| !file.ancestors().any(|up| up.ends_with("registry/src"));
    let (bundle, inputs) = Inputs::around(sources.cloned().collect(), |_| {
        let bundle: Bundle = cf_bundler::bundle(crates, problem.solution()?, &options)?;
        let read: Vec<PathBuf> = bundle.files.iter().filter(is_users).cloned().collect();
        Ok((bundle, read))
    })?;
    send(&Message::Read(inputs));
    Ok((bundle, options.site))
}
