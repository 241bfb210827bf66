//! Turns a referee's panic into a failure of the referee.

use cf_project::{Fault, Ruling};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    /// Such as `panicked at FILE:LINE:COLUMN: MESSAGE`.
    static LAST_PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

/// Makes panics silent, and keeps their text for [`catch_panic`].
pub fn record_panics() {
    panic::set_hook(Box::new(|info| LAST_PANIC.set(Some(info.to_string().replacen('\n', " ", 1)))));
}

pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Ruling<T> {
    let cause = || format!("it {}", LAST_PANIC.take().as_deref().unwrap_or("panicked"));
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| Fault::of_referee(cause()))
}
