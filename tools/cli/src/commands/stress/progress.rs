//! How far a stress test has come: a count on a terminal, or a line now and then if it has no end.

use crate::display::{self, say};
use crate::explain::NO_OVERFLOW_CHECKS;
use cf_judge::stress::StressTest;
use cf_judge::{CaseResult, Usage};
use cf_project::Limits;
use std::time::{Duration, Instant};

/// Each further line waits twice as long.
const FIRST_LINE: Duration = Duration::from_secs(5);
const REDRAW: Duration = Duration::from_millis(100);

pub struct Progress {
    /// Such as `1000 cases`. A round's stress test has none.
    goal: Option<String>,
    started: Instant,
    due: Duration,
    cases: u64,
    without_overflow_checks: u64,
    is_unchecked: bool,
    pub worst: Option<Usage>,
}

impl Progress {
    pub fn of(test: &StressTest) -> Self {
        let by_cases: Option<String> = test.cases.map(|cases| display::count(cases, "case"));
        let goal: Option<String> = by_cases.or(test.time.map(|time| format!("{time:?}")));
        let due: Duration = if goal.is_some() { REDRAW } else { FIRST_LINE };
        let (cases, without_overflow_checks, is_unchecked, worst) = Default::default();
        let started = Instant::now();
        Self { goal, started, due, cases, without_overflow_checks, is_unchecked, worst }
    }

    pub fn add(&mut self, problem: &str, result: &CaseResult) {
        self.cases += 1;
        self.without_overflow_checks += u64::from(result.is_overflow_unchecked);
        self.is_unchecked |= result.is_unchecked && result.points.is_none();
        self.worst = Usage::peak(self.worst, result.usage);
        let elapsed: Duration = self.started.elapsed();
        if elapsed < self.due {
            return;
        }
        let line =
            format!("{} passed in {} s", display::count(self.cases, "case"), elapsed.as_secs());
        match &self.goal {
            Some(goal) => display::flash(&format!("{line}, of {goal}")),
            None => say(format!("{problem}: {line}")),
        }
        self.due = elapsed + if self.goal.is_some() { REDRAW } else { elapsed };
    }

    pub fn say_passed(&self) {
        let (cases, seconds) = (display::count(self.cases, "case"), self.started.elapsed());
        let scope: &str = if self.is_unchecked { ", for crashes and limits only" } else { "" };
        say(format!("passed: {cases} in {:.1} s{scope}", seconds.as_secs_f64()));
        if let count @ 1.. = self.without_overflow_checks {
            say(display::note(format!("{count} of them were {NO_OVERFLOW_CHECKS}")));
        }
    }

    pub fn say_worst(&self, limits: Limits) {
        let Some(Usage { cpu, memory_bytes }) = self.worst else {
            return say("worst: time and memory not measured");
        };
        let (ms, most_ms) = (cpu.as_millis(), limits.time.as_millis());
        let (mb, most_mb) = (display::megabytes(memory_bytes), limits.memory_bytes >> 20);
        say(format!("worst: {ms} ms of {most_ms} ms, {mb:.1} MB of {most_mb} MB"));
    }
}
