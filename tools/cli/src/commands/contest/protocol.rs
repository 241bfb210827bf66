//! What a round and its jobs tell each other.

use crate::display::Line;
use cf_project::Inputs;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};

/// What a job is to do. It gets this as JSON, on its standard input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub task: Task,
    /// It is empty for the warm-up.
    pub problem: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// Builds what all problems need.
    WarmUp,
    Judge,
    /// Judges, and shows each case whole.
    Show,
    /// Judges, and makes a paste whatever the verdicts.
    Paste,
    Stress,
}

/// What a job prints, as a line of JSON each.
#[derive(Serialize, Deserialize)]
pub enum Message {
    Print(Line),
    /// The job has lasted long enough to be a run of its own, and not the first half of a save.
    UnderWay,
    /// More of its inputs.
    Read(Inputs),
    Verdicts {
        summary: Option<String>,
        counts: Vec<String>,
        has_failed: bool,
    },
    Paste(Ready),
    /// The result is given, and only the overflow check is left.
    Settled,
    Done,
}

pub fn send(message: &Message) {
    // A round that is gone ends its jobs anyway.
    if let Ok(json) = serde_json::to_string(message) {
        let _ = writeln!(io::stdout().lock(), "{json}");
    }
}

#[derive(Serialize, Deserialize)]
pub struct Ready {
    pub text: String,
    pub report: String,
    /// Which language to pick on the judge.
    pub language: String,
    pub caveat: Option<Caveat>,
}

/// What sets a paste apart from one that has passed all its samples.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Caveat {
    Forced,
    Unchecked,
    Warned,
}
