//! What a round and its job tell each other.

use crate::display::Line;
use crate::paste::Outcome;
use cf_project::Snapshot;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};

/// What a job is to do. It gets this as JSON, on its standard input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub task: Task,
    /// It is empty for a task that [serves them all](Task::is_for_all).
    pub problem: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// Builds what every save needs.
    #[default]
    WarmUp,
    /// Builds, in silence, what only some problems need.
    BuildAhead,
    Judge,
    /// Judges, and shows each case whole.
    Show,
    /// Judges, and overrides the reasons that can be overridden.
    Force,
    Stress,
    StressLarge,
}

impl Task {
    pub fn is_for_all(self) -> bool {
        matches!(self, Self::WarmUp | Self::BuildAhead)
    }

    pub fn is_stress(self) -> bool {
        matches!(self, Self::Stress | Self::StressLarge)
    }
}

/// What a job prints, as a line of JSON each.
#[derive(Serialize, Deserialize)]
pub enum Message {
    Print(Line),
    /// The files that it has read so far.
    Read(Snapshot),
    /// Its last message. A task that finds out nothing about a paste has no outcome.
    Done(Option<Outcome>),
}

pub fn send(message: &Message) {
    // A round that is gone ends its job anyway.
    if let Ok(json) = serde_json::to_string(message) {
        let _ = writeln!(io::stdout().lock(), "{json}");
    }
}
