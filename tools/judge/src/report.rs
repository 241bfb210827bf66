//! What a judged case shows.

use crate::ending::fault_of_role;
use crate::process::Process;
use crate::text::clip;
use crate::transcript::Transcript;
use crate::{Fault, Ruling, Verdict};
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use std::time::Duration;

const TRANSCRIPT_LINES_SHOWN: usize = 12;
const STDERR_LINES_SHOWN: usize = 8;
const BACKTRACE_LINES_SHOWN: usize = 80;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub memory_bytes: u64,
}

impl Usage {
    /// The larger of each figure, from whichever readings there are.
    pub fn peak(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        first.into_iter().chain(second).reduce(|a, b| Self {
            cpu: a.cpu.max(b.cpu),
            memory_bytes: a.memory_bytes.max(b.memory_bytes),
        })
    }
}

/// All that is known of a case, at full length. A [`Report`] is its short form.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CaseResult {
    pub fault: Option<Fault>,
    /// Whether the solution merely ran, with no answer or role to say that it was right.
    pub is_unchecked: bool,
    /// The largest figures of any run, if they could be measured.
    pub usage: Option<Usage>,
    pub output: Vec<u8>,
    pub stderr: String,
    pub transcript: String,
    /// What an outside program said.
    pub message: String,
    /// A title, and expected against found near the first difference.
    pub diff: Option<(String, String)>,
    /// What might turn a wrong answer into a right one.
    pub hint: Option<String>,
    /// Whether the hint is the one that fits any wrong answer: that the problem may need a checker.
    pub is_hint_general: bool,
    /// An overflow or the like, which only the debug build notices, or why it could not look.
    pub overflow: Option<String>,
    /// The `file:line` of that overflow.
    pub overflow_line: Option<String>,
    /// The user's innermost `file:line` in a panic whose message names some other place.
    pub panic_line: Option<String>,
    /// Whether a role failed only for lack of time or memory.
    pub(crate) has_role_overrun: bool,
}

impl CaseResult {
    pub fn passed(&self) -> bool {
        self.fault.is_none()
    }

    pub fn verdict(&self) -> Verdict {
        self.fault.as_ref().map_or(Verdict::Accepted, |fault| fault.verdict)
    }

    pub fn report(&self) -> Report {
        let Some(fault) = &self.fault else {
            let (reason, excerpts) = Default::default();
            return Report { verdict: Verdict::Accepted, reason, excerpts, usage: self.usage };
        };
        let ends = [
            ("its message", last_words(&self.message)),
            ("end of the transcript", last_lines(&self.transcript, TRANSCRIPT_LINES_SHOWN)),
            ("end of stderr", self.end_of_stderr()),
        ];
        let ends = ends.into_iter().map(|(title, text)| (title.to_owned(), text));
        let excerpts = self.diff.clone().into_iter().chain(ends.filter(|(_, t)| !t.is_empty()));
        Report { excerpts: excerpts.collect(), usage: self.usage, ..fault.clone().into() }
    }

    pub fn end_of_stderr(&self) -> String {
        last_words(&self.stderr)
    }

    /// Ends the process.
    pub(crate) fn of_process(process: &mut Process, ruling: Ruling) -> Self {
        Self { usage: process.stop(), stderr: process.stderr(), ..ruling.into() }
    }

    /// Makes a run a role's own: what it wrote to stderr is its message, and a crash its failure.
    pub(crate) fn of_role(self, role: impl Display) -> Self {
        Self {
            has_role_overrun: matches!(self.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit),
            fault: self.fault.map(|fault| fault_of_role(role, fault)),
            output: self.output,
            message: self.stderr,
            ..Self::default()
        }
    }

    /// Adds the findings of a later step, whose verdict stands.
    pub(crate) fn then(self, later: Self) -> Self {
        Self {
            usage: Usage::peak(self.usage, later.usage),
            output: if later.output.is_empty() { self.output } else { later.output },
            stderr: self.stderr + &later.stderr,
            transcript: self.transcript + &later.transcript,
            message: if later.message.is_empty() { self.message } else { later.message },
            ..later
        }
    }

    pub(crate) fn then_restarted(mut self, later: Self) -> Self {
        if !later.transcript.is_empty() {
            self.transcript += Transcript::RESTART;
        }
        self.then(later)
    }
}

impl From<Ruling> for CaseResult {
    fn from(ruling: Ruling) -> Self {
        Self { fault: ruling.err(), ..Self::default() }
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
}

impl From<Fault> for Report {
    fn from(Fault { verdict, reason }: Fault) -> Self {
        Self { verdict, reason, excerpts: Vec::new(), usage: None }
    }
}

/// The end of a program's stderr. A backtrace does not push its panic's message out.
fn last_words(stderr: &str) -> String {
    let (words, backtrace) =
        stderr.split_at(stderr.find("\nstack backtrace:\n").unwrap_or(stderr.len()));
    let frames: Vec<String> = backtrace.lines().take(BACKTRACE_LINES_SHOWN).map(clip).collect();
    last_lines(words, STDERR_LINES_SHOWN) + &frames.join("\n")
}

fn last_lines(text: &str, count: usize) -> String {
    let is_noise =
        |line: &&str| line.trim().is_empty() || line.starts_with("note: run with `RUST_BACKTRACE");
    let lines = text.lines().rev().filter(|line| !is_noise(line));
    let mut lines: Vec<String> = lines.take(count).map(clip).collect();
    lines.reverse();
    lines.join("\n")
}
