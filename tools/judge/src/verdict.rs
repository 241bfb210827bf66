//! What judging a case comes to.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    IdleLimit,
    OutputLimit,
    CompileError,
    /// The referee or the judge failed. This says nothing about the solution.
    RefereeFailed,
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::RuntimeError => "RE",
            Self::IdleLimit => "ILE",
            Self::OutputLimit => "OLE",
            Self::CompileError => "CE",
            Self::RefereeFailed => "FAIL",
        })
    }
}

/// Why a case did not pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub verdict: Verdict,
    pub reason: String,
}

impl Fault {
    pub fn new(verdict: Verdict, reason: impl Display) -> Self {
        Self { verdict, reason: reason.to_string() }
    }

    pub(crate) fn of_referee(cause: impl Display) -> Self {
        Self::new(Verdict::RefereeFailed, format!("the referee failed, not the solution: {cause}"))
    }
}

/// What a referee returns.
pub type Ruling<T = ()> = Result<T, Fault>;

/// Rejects the solution's answer.
pub fn wrong<T>(reason: impl Display) -> Ruling<T> {
    Err(Fault::new(Verdict::WrongAnswer, reason))
}

/// Rejects the case itself, without blaming the solution.
pub fn bad_case<T>(reason: impl Display) -> Ruling<T> {
    Err(Fault::of_referee(format!("the case is not valid: {reason}")))
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub memory_bytes: u64,
}

impl Usage {
    /// The larger of each figure, from whichever readings there are.
    pub(crate) fn peak(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        first.into_iter().chain(second).reduce(|a, b| Self {
            cpu: a.cpu.max(b.cpu),
            memory_bytes: a.memory_bytes.max(b.memory_bytes),
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub verdict: Verdict,
    /// Empty for an accepted case.
    pub reason: String,
    /// Titled excerpts that help to fix a failure: a diff, the transcript, standard error.
    pub excerpts: Vec<(String, String)>,
    /// The largest figures of any run, if they could be measured.
    pub usage: Option<Usage>,
}

impl Report {
    /// The reason and the excerpts, as lines of text.
    pub fn explanation(&self) -> String {
        let mut lines = vec![self.reason.clone()];
        for (title, text) in &self.excerpts {
            lines.push(format!("{title}:"));
            lines.extend(text.lines().map(|line| format!("  {line}")));
        }
        lines.join("\n")
    }

    pub(crate) fn add_excerpt(&mut self, title: &str, text: String) {
        if !text.trim().is_empty() {
            self.excerpts.push((title.to_owned(), text));
        }
    }
}

impl From<Fault> for Report {
    fn from(Fault { verdict, reason }: Fault) -> Self {
        Self { verdict, reason, excerpts: Vec::new(), usage: None }
    }
}
