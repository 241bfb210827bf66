//! The time that a referee takes on one case. Waiting for the solution does not count.

use crate::{Fault, Ruling, Verdict};
use cf_project::threads::locked;
use std::mem;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// It is moved on in steps, so that a machine that sleeps adds no time.
#[derive(Clone, Default)]
pub struct Stopwatch(Arc<Mutex<Dial>>);

#[derive(Default)]
struct Dial {
    is_running: bool,
    spent: Duration,
    allowance: Duration,
}

impl Stopwatch {
    /// Times some work from zero.
    pub fn time<T>(&self, allowance: Duration, work: impl FnOnce() -> T) -> T {
        *locked(&self.0) = Dial { is_running: false, spent: Duration::ZERO, allowance };
        self.with(true, work)
    }

    pub fn pause<T>(&self, work: impl FnOnce() -> T) -> T {
        self.with(false, work)
    }

    /// Counts a step of time against the work, if any is going on.
    pub fn advance(&self, step: Duration) -> Ruling {
        let mut dial = locked(&self.0);
        if dial.is_running {
            dial.spent += step;
        }
        if dial.spent <= dial.allowance {
            return Ok(());
        }
        let reason = format!("it took more than {} s on one case", dial.allowance.as_secs());
        Err(Fault::new(Verdict::TimeLimit, reason))
    }

    fn with<T>(&self, is_running: bool, work: impl FnOnce() -> T) -> T {
        let before: bool = mem::replace(&mut locked(&self.0).is_running, is_running);
        let result: T = work();
        locked(&self.0).is_running = before;
        result
    }
}
