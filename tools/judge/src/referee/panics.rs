//! Turns a referee's panic into a failure of the referee.

use cf_project::{Fault, Ruling};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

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
