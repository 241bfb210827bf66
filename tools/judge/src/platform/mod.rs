//! The judge's platform code: start a process, measure it, and end it with all its children.
//!
//! Each system supplies a `Child` with `spawn`, `usage`, `is_runnable`, `wait` and `kill`, and the
//! functions that are named below.

#[cfg(unix)]
mod keeper;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::{Child, crash_name, own_peak_memory, run_in_place};
#[cfg(windows)]
pub use windows::{Child, crash_name, own_peak_memory, run_in_place};

use crate::{Program, Usage};
use std::io::{PipeReader, PipeWriter};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::OnceLock;

/// This executable, once it is known to act as a keeper when asked. Windows needs none.
pub static KEEPER: OnceLock<PathBuf> = OnceLock::new();

/// A program that judges calls this first in `main`. If the judge has started the process as a keeper,
/// it does that work and never returns.
pub fn run_keeper_if_asked() {
    #[cfg(unix)]
    keeper::run_if_asked();
}

/// The judge's ends of standard input, output and error.
pub type Pipes = (PipeWriter, PipeReader, PipeReader);

/// The command for a program, without its streams.
fn command(Program { path, args, folder, variables, .. }: &Program) -> Command {
    let mut command = Command::new(path);
    command.args(args).envs(variables.iter().cloned());
    if let Some(folder) = folder {
        command.current_dir(folder);
    }
    command
}

#[derive(Clone, Copy)]
pub struct Exit {
    pub status: ExitStatus,
    pub usage: Option<Usage>,
}
