//! Whether a paste is ready, and the words for that.

use super::Draft;
use crate::display;
use crate::judging::SampleRun;
use crate::verdicts::Tally;
use cf_project::{Edition, Verdict};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Ready(Paste),
    NotReady(Reason),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Reason {
    /// One line.
    pub text: String,
    /// Whether `--force` and `p` override it.
    pub can_be_forced: bool,
}

impl Reason {
    /// Takes the first line of a text.
    pub fn new(text: &str) -> Self {
        let line: &str = text.lines().next().unwrap_or_default();
        Self { text: line.trim_end_matches([':', '.']).to_owned(), can_be_forced: true }
    }

    /// Prints a text whole if it has more than the one line that the reason keeps.
    pub fn told(text: &str) -> Self {
        if text.trim_end().contains('\n') {
            display::say(text.trim_end());
        }
        Self::new(text)
    }

    /// Makes it one that nothing overrides.
    pub fn firm(self) -> Self {
        Self { can_be_forced: false, ..self }
    }
}

/// How far a paste was checked, and what speaks against it.
#[derive(Default)]
pub struct Checks {
    pub reasons: Vec<Reason>,
    /// The tested build's runs of the samples that say something of the solution.
    pub runs: Vec<SampleRun>,
    /// The paste's verdicts on those samples.
    pub pasted: Tally,
    /// How many samples the paste has not run.
    pub not_run: u64,
    pub is_compiled: bool,
    pub is_version_checked: bool,
    pub is_config_broken: bool,
}

impl Checks {
    /// The reason that keeps a paste back. A firm one comes first, so that nobody forces in vain.
    pub fn standing_reason(&self, is_forced: bool) -> Option<Reason> {
        let firm: Option<&Reason> = self.reasons.iter().find(|reason| !reason.can_be_forced);
        firm.or(self.reasons.first().filter(|_| !is_forced)).cloned()
    }

    fn describe(&self) -> String {
        let Tally { verdicts, unchecked, .. } = &self.pasted;
        let passed: usize = verdicts.iter().filter(|&&it| it == Verdict::Accepted).count();
        let judged =
            format!("{passed} of {} passed", display::count(verdicts.len() as u64, "sample"));
        match (verdicts.len(), unchecked + self.not_run) {
            _ if !self.is_compiled => "samples skipped, not compiled".to_owned(),
            (0, 0) => "compiles, samples not run".to_owned(),
            (0, others) => format!("compiles, {} unchecked", display::count(others, "sample")),
            (_, 0) => format!("compiles, {judged}"),
            (_, others) => format!("compiles, {judged}, {others} more unchecked"),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Paste {
    pub text: String,
    pub edition: Edition,
    /// The name of the judge that it is made for.
    pub site: String,
    /// Its size, and how far it was checked.
    pub report: String,
    /// What sets it apart from a paste that has passed every check, each part in brackets.
    pub caveats: String,
}

impl Paste {
    pub fn new(Draft { bundle, site, .. }: &Draft, checks: &Checks) -> Self {
        let (text, edition) = (bundle.text().to_owned(), bundle.edition());
        let report: String = format!(
            "{:.1} KB of {} KB ({} bytes), for {}, edition {edition}, {}",
            site.size_of(&text) as f64 / 1024.0,
            site.size_limit / 1024,
            text.len(),
            site.name,
            checks.describe()
        );
        let mut caveats = String::new();
        if let [first, others @ ..] = &checks.reasons[..] {
            others.iter().for_each(|reason| display::warn(&reason.text));
            caveats += &format!(" (forced, in spite of this: {})", first.text);
        }
        if checks.pasted.verdicts.is_empty() {
            caveats += " (unchecked: nothing could tell whether it is right)";
        } else if checks.not_run > 0 {
            caveats += &format!(" ({} could not be run)", display::count(checks.not_run, "sample"));
        }
        if checks.is_config_broken {
            caveats += " (unchecked against the broken lines of problem.toml)";
        }
        if checks.runs.iter().any(|run| run.result.is_overflow_unchecked) {
            caveats += " (too slow to be checked for overflow)";
        }
        if checks.is_compiled && !checks.is_version_checked {
            caveats += " (the Rust version was not checked)";
        }
        Self { text, edition, site: site.name.to_owned(), report, caveats }
    }
}
