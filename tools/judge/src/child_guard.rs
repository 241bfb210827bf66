//! A process with no limits that, like a solution, cannot outlive the one that started it.

use crate::Program;
use crate::platform::Child;
use std::io::{self, PipeReader, PipeWriter};
use std::path::Path;
use std::time::Duration;

/// Dropping it ends the process and all that it started, except for a server that has cut itself
/// loose, as a compiler cache's does. The solutions that it judges end with all their children.
pub struct ChildGuard {
    child: Child,
    has_ended: bool,
}

impl ChildGuard {
    /// Also returns the process's standard input, and its standard output and error.
    pub fn spawn(
        path: &Path,
        args: Vec<String>,
    ) -> io::Result<(Self, PipeWriter, [PipeReader; 2])> {
        let program =
            Program { path: path.into(), args, spares_servers: true, ..Program::default() };
        let (child, (stdin, stdout, stderr)) = Child::spawn(&program)?;
        Ok((Self { child, has_ended: false }, stdin, [stdout, stderr]))
    }

    /// Whether the process itself has ended. Something that it started may still hold its pipes.
    pub fn has_ended(&mut self) -> bool {
        self.has_ended = self.has_ended || !matches!(self.child.wait(Duration::ZERO), Ok(None));
        self.has_ended
    }
}
