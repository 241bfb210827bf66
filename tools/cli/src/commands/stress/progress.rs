//! How far a hunt has come: a count on a terminal, or a line now and then if the hunt has no end.

use crate::display;
use cf_judge::stress::StressTest;
use std::time::{Duration, Instant};

/// Each further line waits twice as long.
const FIRST_LINE: Duration = Duration::from_secs(5);
const REDRAW: Duration = Duration::from_millis(100);

pub struct Progress {
    /// Such as `1000 cases`. A round's hunt has none.
    goal: Option<String>,
    started: Instant,
    cases: u64,
    due: Duration,
}

impl Progress {
    pub fn of(hunt: &StressTest) -> Self {
        let by_cases: Option<String> = hunt.cases.map(|cases| display::count(cases, "case"));
        let goal: Option<String> = by_cases.or(hunt.time.map(|time| format!("{time:?}")));
        let due: Duration = if goal.is_some() { REDRAW } else { FIRST_LINE };
        Self { goal, started: Instant::now(), cases: 0, due }
    }

    /// Gives a line to print, if one is due.
    pub fn count_case(&mut self) -> Option<String> {
        self.cases += 1;
        let elapsed: Duration = self.started.elapsed();
        if elapsed < self.due {
            return None;
        }
        let line =
            format!("{} passed in {} s", display::count(self.cases, "case"), elapsed.as_secs());
        let Some(goal) = &self.goal else {
            self.due = 2 * elapsed;
            return Some(line);
        };
        self.due = elapsed + REDRAW;
        display::flash(&format!("{line}, of {goal}"));
        None
    }

    /// Gives the time that the hunt took.
    pub fn finish(self) -> Duration {
        display::flash("");
        self.started.elapsed()
    }
}
