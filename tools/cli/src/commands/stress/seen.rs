//! What the cases of a run had to show besides their verdicts.

use crate::display::{self, say};
use cf_judge::{Case, CaseResult, Limits, Usage};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Seen {
    pub worst: Option<Usage>,
    pub is_unchecked: bool,
    /// By its line, since an assertion's message may differ with every case.
    overflows: BTreeMap<String, Sighting>,
    shown: BTreeSet<String>,
}

/// A note, with the number and the start of the first case that gave it.
struct Sighting {
    note: String,
    number: u64,
    case: String,
}

impl Seen {
    pub fn add(&mut self, number: u64, case: &Case, findings: &CaseResult) {
        self.worst = Usage::peak(self.worst, findings.usage);
        self.is_unchecked |= findings.is_unchecked;
        let Some(note) = &findings.overflow else { return };
        let key: &String = findings.overflow_line.as_ref().unwrap_or(note);
        if self.overflows.get(key).is_none_or(|first| number < first.number) {
            let case: String = display::case(case.text());
            self.overflows.insert(key.clone(), Sighting { note: note.clone(), number, case });
        }
    }

    /// Shows each overflow once. Cases after the one numbered `last` may or may not have run, so they
    /// are left out.
    pub fn show_overflows(&mut self, last: u64) {
        for (key, Sighting { note, number, case }) in &self.overflows {
            if *number <= last && self.shown.insert(key.clone()) {
                say(display::note(format!("{note}; first on case {number}:")));
                display::say_indented(case);
            }
        }
    }
}

pub fn worst(usage: Option<Usage>, limits: Limits) -> String {
    let Some(Usage { cpu, memory_bytes }) = usage else {
        return "worst: time and memory not measured".to_owned();
    };
    let (ms, most_ms, most_mb) =
        (cpu.as_millis(), limits.time.as_millis(), limits.memory_bytes >> 20);
    format!(
        "worst: {ms} ms of {most_ms} ms, {:.1} MB of {most_mb} MB",
        display::megabytes(memory_bytes)
    )
}
