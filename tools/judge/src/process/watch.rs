//! Measures a running process, and ends it when it passes a limit.

use super::TICK;
use crate::platform::{Child, Exit};
use crate::transcript::Tail;
use crate::{Program, Usage, ending};
use cf_project::threads::locked;
use cf_project::{Limits, Ruling};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

/// Lets endless recursion reach the end of a stack as large as the limit, and be named as that.
const MEMORY_MARGIN: u64 = 16 << 20;

/// What is known of a process while it runs.
pub struct Readings {
    pub active: Instant,
    pub usage: Option<Usage>,
    pub stderr: Tail,
    stderr_limit: usize,
    output_limit: usize,
    /// Its scratch folder, and how many bytes that may come to hold.
    room: Option<(PathBuf, u64)>,
    has_filled_room: bool,
}

impl Readings {
    pub fn new(program: &Program) -> Self {
        let Program { stderr_limit, output_limit, .. } = *program;
        let room = |folder: &PathBuf| (folder.clone(), size(folder) + output_limit as u64);
        Self {
            active: Instant::now(),
            usage: None,
            stderr: Tail::default(),
            stderr_limit,
            output_limit,
            room: program.folder.as_ref().map(room),
            has_filled_room: false,
        }
    }

    /// Rules on what it has written to files and to stderr.
    pub fn check_flood(&self) -> Ruling {
        if self.has_filled_room {
            Err(ending::too_much_output(self.output_limit, ""))
        } else if self.stderr.total_bytes > self.stderr_limit {
            Err(ending::too_much_output(self.stderr_limit, " to stderr"))
        } else {
            Ok(())
        }
    }
}

pub fn watch(child: &Child, limits: Limits, readings: &Mutex<Readings>) -> io::Result<Exit> {
    loop {
        let exit: Option<Exit> = child.wait(TICK)?;
        let mut readings = locked(readings);
        readings.has_filled_room |=
            readings.room.as_ref().is_some_and(|(folder, most)| size(folder) > *most);
        if let Some(exit) = exit {
            return Ok(Exit { usage: Usage::peak(exit.usage, readings.usage), ..exit });
        }
        let usage: Option<Usage> = Usage::peak(child.usage(), readings.usage);
        if usage.map(|now| now.cpu) > readings.usage.map(|before| before.cpu) || child.is_runnable()
        {
            readings.active = Instant::now();
        }
        readings.usage = usage;
        let is_over = |used: Usage| {
            used.cpu > limits.time || used.memory_bytes > limits.memory_bytes + MEMORY_MARGIN
        };
        if readings.check_flood().is_err() || usage.is_some_and(is_over) {
            child.kill();
        }
    }
}

fn size(folder: &Path) -> u64 {
    // On Windows a listing lags behind a file that is being written, so each file is asked.
    let files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let of = |path: PathBuf| {
        let metadata = path.symlink_metadata().ok()?;
        Some(if metadata.is_dir() { size(&path) } else { metadata.len() })
    };
    files.filter_map(of).sum()
}
