//! Turns a referee's panic or endless loop into a failure of the referee.

use crate::{Fault, Ruling};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(100);
const TICKS_ALLOWED: u32 = 100;

static ON_THE_CLOCK: AtomicBool = AtomicBool::new(false);
static TICKS_USED: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Makes panics silent, and keeps their place for [`catch_panic`].
pub fn record_panics() {
    panic::set_hook(Box::new(|info| {
        PANIC_PLACE.set(info.location().map(|at| format!(" at {at}")))
    }));
}

pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Ruling<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        Fault::of_referee(format!(
            "it panicked{}: {message}",
            PANIC_PLACE.take().unwrap_or_default()
        ))
    })
}

/// Gives the referee a fresh allowance of time for one request.
pub fn on_the_clock<T>(work: impl FnOnce() -> T) -> T {
    TICKS_USED.store(0, Relaxed);
    with_clock(true, work)
}

/// Waiting for the solution is not the referee's time.
pub fn off_the_clock<T>(work: impl FnOnce() -> T) -> T {
    with_clock(false, work)
}

fn with_clock<T>(running: bool, work: impl FnOnce() -> T) -> T {
    let before = ON_THE_CLOCK.swap(running, Relaxed);
    let result = work();
    ON_THE_CLOCK.store(before, Relaxed);
    result
}

/// Returns once the referee has overrun its time on one request.
pub fn wait_for_overrun() -> Fault {
    while TICKS_USED.fetch_add(ON_THE_CLOCK.load(Relaxed).into(), Relaxed) < TICKS_ALLOWED {
        std::thread::sleep(TICK);
    }
    Fault::of_referee(format!(
        "it took more than {} s on one case",
        (TICK * TICKS_ALLOWED).as_secs()
    ))
}
