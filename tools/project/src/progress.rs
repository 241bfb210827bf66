//! Says what is being waited for, once a wait is long enough to wonder about.

use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// For cargo and for locks, which take no time when all is built.
pub(crate) const SHORT: Duration = Duration::from_secs(2);
/// For a compiler, which always has work to do.
pub(crate) const LONG: Duration = Duration::from_secs(8);

static REPORTER: OnceLock<fn(&str)> = OnceLock::new();

/// Names the function that shows progress. Without one, none is shown.
pub fn report_to(reporter: fn(&str)) {
    let _ = REPORTER.set(reporter);
}

/// Reports a step at once.
pub fn report(step: &str) {
    REPORTER.get().inspect(|reporter| reporter(step));
}

/// Runs `work`, which may tell what it goes on to do. Once `patience` is over, that is reported.
pub(crate) fn during<T>(
    patience: Duration,
    first_step: String,
    work: impl FnOnce(&(dyn Fn(String) + Sync)) -> T,
) -> T {
    let (sender, steps) = mpsc::channel::<String>();
    thread::scope(|scope| {
        scope.spawn(move || relay(Instant::now() + patience, first_step, &steps));
        work(&move |step: String| _ = sender.send(step))
    })
}

fn relay(from: Instant, mut latest: String, steps: &Receiver<String>) {
    loop {
        match steps.recv_timeout(from.saturating_duration_since(Instant::now())) {
            Ok(step) => latest = step,
            Err(RecvTimeoutError::Timeout) => break,
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
    [latest].into_iter().chain(steps).for_each(|step| report(&step));
}
