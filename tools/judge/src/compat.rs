//! What only programs written against earlier releases use.

pub use cf_project::{Build, stack_link_arg};

use crate::stress::{Failure, Outcome, StressTest};
use crate::{ChildGuard, Judge, Program, Setup};
use anyhow::Result;
use cf_project::Config;
use std::collections::BTreeMap;
use std::io::{self, PipeReader};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

impl Judge {
    /// A judge for programs that are built already, with no `problem.toml`.
    pub fn new(program: Program, referee: Option<&Path>) -> Self {
        Setup::of_referee(program, referee).judge()
    }
}

impl ChildGuard {
    /// Its standard input is empty. Also returns its standard output and error.
    pub fn spawn(
        path: &Path,
        args: Vec<String>,
        variables: Vec<(String, String)>,
    ) -> io::Result<(Self, [PipeReader; 2])> {
        let (process, _, streams) = Self::spawn_with_input(path, args, variables)?;
        Ok((process, streams))
    }
}

/// A [`StressTest`] with nothing but a referee.
pub struct Stress {
    pub program: Program,
    pub referee: PathBuf,
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
}

impl Stress {
    /// Runs cases on all cores until one fails. `on_pass` is called for each that does not.
    pub fn hunt(&self, on_pass: impl Fn() + Sync) -> Result<Outcome> {
        self.as_hunt().run(|_, _, _| on_pass())
    }

    /// Replaces the case by the smallest found that gets the same verdict.
    pub fn shrink(&self, failure: &mut Failure) {
        self.as_hunt().shrink(failure, &AtomicBool::new(false));
    }

    fn as_hunt(&self) -> StressTest {
        let setup = Setup::of_referee(self.program.clone(), Some(&self.referee));
        StressTest { setup, seed: self.seed, cases: self.cases, time: self.time, is_large: false }
    }
}

impl Setup {
    fn of_referee(program: Program, referee: Option<&Path>) -> Self {
        Self {
            program,
            config: Config::default(),
            warnings: Vec::new(),
            name: "NAME".to_owned(),
            debug_build: None,
            referee: referee.map(Path::to_owned),
            outside: BTreeMap::new(),
            lender: None,
            root: PathBuf::new(),
            work_folder: PathBuf::new(),
            pinned: None,
        }
    }
}
