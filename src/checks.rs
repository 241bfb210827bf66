//! What the macros do only under cargo: show `debug!`'s values, and name a misuse.

use crate::words::Words;
use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::panic::{self, Location};
use std::sync::{Mutex, MutexGuard};

thread_local! {
    static IS_IN_DEBUG: Cell<bool> = const { Cell::new(false) };
    static IS_READING: Cell<bool> = const { Cell::new(false) };
}

#[track_caller]
pub fn debug(values: impl Fn() -> Vec<String>) {
    let was_in_debug: bool = IS_IN_DEBUG.replace(true);
    let line: String = format!("[line {}] {}\n", Location::caller().line(), values().join(", "));
    IS_IN_DEBUG.set(was_in_debug);
    // In one piece, as standard error has no buffer.
    eprint!("{line}");
}

pub fn before_printing() {
    assert!(!IS_IN_DEBUG.get(), "an argument of `debug!` must not print: a paste skips it");
}

/// The input's lock. A thread that asked for it twice would wait without end.
pub struct Reading(MutexGuard<'static, Words>);

impl Reading {
    #[track_caller]
    pub fn lock(words: &'static Mutex<Words>) -> Self {
        assert!(!IS_IN_DEBUG.get(), "an argument of `debug!` must not read: a paste skips it");
        assert!(
            !IS_READING.replace(true),
            "cannot read inside `input!`: read that value before it"
        );
        Reading(words.lock().unwrap())
    }
}

impl Deref for Reading {
    type Target = Words;

    fn deref(&self) -> &Words {
        &self.0
    }
}

impl DerefMut for Reading {
    fn deref_mut(&mut self) -> &mut Words {
        &mut self.0
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        IS_READING.set(false);
    }
}

/// Puts the output before a panic's message, and keeps it under `panic = "abort"`.
pub fn flush_on_panic() {
    if !std::thread::panicking() {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            crate::output::flush();
            report(panic);
        }));
    }
}
