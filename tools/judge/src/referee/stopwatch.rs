//! The time that a referee takes on one case. Waiting for the solution does not count.

use cf_project::threads::locked;
use cf_project::{Fault, Ruling, Verdict};
use std::sync::Mutex;
use std::time::Duration;

/// The time spent and the time allowed, while the watch runs.
static WATCH: Mutex<Option<(Duration, Duration)>> = Mutex::new(None);

/// Times some work from zero.
pub fn time<T>(allowance: Duration, work: impl FnOnce() -> T) -> T {
    pause(|| {
        *locked(&WATCH) = Some((Duration::ZERO, allowance));
        work()
    })
}

pub fn pause<T>(work: impl FnOnce() -> T) -> T {
    let before: Option<(Duration, Duration)> = locked(&WATCH).take();
    let result: T = work();
    *locked(&WATCH) = before;
    result
}

/// The watch is moved on in steps, so that a machine that sleeps adds no time.
pub fn advance(step: Duration) -> Ruling {
    let Some((spent, allowance)) = &mut *locked(&WATCH) else { return Ok(()) };
    *spent += step;
    let reason = format!("it took more than {} s on one case", allowance.as_secs());
    if spent > allowance { Err(Fault::new(Verdict::TimeLimit, reason)) } else { Ok(()) }
}
