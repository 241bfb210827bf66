//! What to run.

use crate::Limits;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

/// The most that a program may print when no answer says how much to expect.
pub const OUTPUT_LIMIT: usize = 64 << 20;

/// What a generator, brute force, checker or interactor may use on one case.
pub const ROLE_LIMITS: Limits = Limits { time: Duration::from_secs(10), memory_bytes: 4 << 30 };

/// A built solution and the limits that it runs under.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub path: PathBuf,
    pub args: Vec<String>,
    pub limits: Limits,
}

impl Program {
    pub fn new(path: impl Into<PathBuf>, limits: Limits) -> Self {
        Self { path: path.into(), args: Vec::new(), limits }
    }
}

/// A program with the surroundings of one run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub program: Program,
    /// Its current folder, if that is a scratch folder. What it writes there counts as output.
    pub folder: Option<PathBuf>,
    pub variables: Vec<(String, String)>,
    pub output_limit: usize,
    pub stderr_limit: usize,
    /// Whether a server that it starts, such as a compiler cache's, may outlive it.
    pub spares_servers: bool,
}

impl Launch {
    pub fn new(program: &Program) -> Self {
        Self {
            program: program.clone(),
            folder: None,
            variables: Vec::new(),
            output_limit: OUTPUT_LIMIT,
            stderr_limit: OUTPUT_LIMIT,
            spares_servers: false,
        }
    }
}
