//! One run of a program under its limits.
//!
//! Every stream that could block has a thread of its own, and every buffer a bound, so no program can
//! stall the judge or fill its memory.

mod watch;

pub use watch::{STACK_OVERFLOW, too_much_memory};

use crate::platform::ChildGuard;
use crate::{CaseResult, Program, Usage};
use anyhow::Context;
use cf_project::threads::locked;
use cf_project::{Fault, Limits, Ruling, Verdict};
use std::io::Write;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use watch::Readings;

pub const TICK: Duration = Duration::from_millis(10);
/// A process is idle after this long with no output and no CPU time.
pub const IDLE: Duration = Duration::from_millis(250);

pub struct Process {
    child: Arc<ChildGuard>,
    limits: Limits,
    /// Dropping it closes the pipe, after all that was sent.
    input: Option<Sender<Vec<u8>>>,
    readings: Arc<Mutex<Readings>>,
    watcher: Option<JoinHandle<()>>,
    /// The time spent waiting for the process. The referee's own time does not count.
    waited: Duration,
}

impl Process {
    pub fn start(program: &Program) -> Ruling<Self> {
        let readings = Arc::new(Mutex::new(Readings::new(program)));
        let (child, mut stdin, streams) = ChildGuard::spawn(program)
            .with_context(|| format!("cannot start {}", program.path.display()))?;
        let (input, queued) = mpsc::channel::<Vec<u8>>();
        let has_crlf: bool = program.machine.has_crlf;
        thread::spawn(move || {
            queued.iter().try_fold(0, |previous: u8, bytes: Vec<u8>| {
                let bytes: Vec<u8> = if has_crlf { with_crlf(&bytes, previous) } else { bytes };
                stdin.write_all(&bytes).map(|()| bytes.last().copied().unwrap_or(previous))
            })
        });
        let (child, limits) = (Arc::new(child), program.limits);
        let watcher = Some(watch::start(child.clone(), streams, readings.clone()));
        Ok(Self { child, limits, input: Some(input), readings, watcher, waited: Duration::ZERO })
    }

    /// Queues input. It never blocks, and a process that does not read is not at fault.
    pub fn send(&mut self, bytes: &[u8]) {
        self.input.iter().for_each(|input| _ = input.send(bytes.to_vec()));
        locked(&self.readings).restart_idle_time();
    }

    pub fn close_input(&mut self) {
        if self.input.take().is_some() {
            locked(&self.readings).restart_idle_time();
        }
    }

    /// Sends the whole input, waits for the end, and gives the whole output.
    pub fn run_on(&mut self, input: &[u8]) -> Vec<u8> {
        self.send(input);
        self.close_input();
        let mut output: Vec<u8> = Vec::new();
        while let Some(bytes) = self.read() {
            output.extend(bytes);
        }
        output
    }

    /// Waits for more output, for as long as the limits allow. It is `None` at the end.
    pub fn read(&mut self) -> Option<Vec<u8>> {
        locked(&self.readings).restart_idle_time();
        while !self.has_ended() {
            if let Some(bytes) = self.take_output() {
                return Some(bytes);
            }
            let started = Instant::now();
            thread::park_timeout(TICK);
            self.waited += started.elapsed();
            if let Some(fault) = self.overtime().filter(|_| locked(&self.readings).end.is_none()) {
                self.stop();
                locked(&self.readings).end = Some(Err(fault));
            }
        }
        None
    }

    /// What it has printed since the last call. Later output, or its end, unparks this thread, which
    /// can so wait for two processes. The caller keeps the wall clock.
    pub fn take_output(&mut self) -> Option<Vec<u8>> {
        let mut readings = locked(&self.readings);
        readings.reader = thread::current();
        Some(std::mem::take(&mut readings.output)).filter(|bytes| !bytes.is_empty())
    }

    /// Whether it has ended, and all that it printed has been taken.
    pub fn has_ended(&self) -> bool {
        let readings = locked(&self.readings);
        readings.end.is_some() && readings.output.is_empty()
    }

    /// The exit status, if it kept its limits and ended by itself. It is 0 until the end.
    pub fn status(&self) -> Ruling<i32> {
        locked(&self.readings).end.clone().unwrap_or(Ok(0))
    }

    /// A solution, a generator or a brute force must end with status 0.
    pub fn success(&self) -> Ruling {
        let reason: String = match self.status()? {
            0 => return Ok(()),
            _ if self.stderr().contains(" panicked at ") => "it panicked".to_owned(),
            code => format!("ended with exit status {code}"),
        };
        Err(Fault::new(Verdict::RuntimeError, reason))
    }

    /// Ends the process if it still runs, and gives what it used and its stderr.
    pub fn stop(&mut self) -> CaseResult {
        self.child.kill();
        self.watcher.take().map(JoinHandle::join);
        let usage: Option<Usage> = locked(&self.readings).usage;
        CaseResult { usage, stderr: self.stderr(), ..CaseResult::default() }
    }

    /// The end of standard error.
    pub fn stderr(&self) -> String {
        locked(&self.readings).stderr.text()
    }

    /// How long it has had no input, no output and no CPU time.
    pub fn quiet_for(&self) -> Duration {
        locked(&self.readings).active.elapsed()
    }

    pub fn cpu(&self) -> Duration {
        locked(&self.readings).usage.map_or(Duration::ZERO, |usage| usage.cpu)
    }

    /// The most that a run may take by the clock. It leaves room for a busy machine.
    pub fn wall_clock_cap(&self) -> Duration {
        2 * self.limits.time + Duration::from_secs(3)
    }

    pub fn over_the_cap(&self, waited: Duration) -> Fault {
        let [waited, cpu, limit] = [waited, self.cpu(), self.limits.time].map(|t| t.as_millis());
        let reason = format!(
            "ended by the cap on wall-clock time after {waited} ms, with {cpu} ms of CPU time \
             against the limit of {limit} ms; the machine may be busy, or the interactor slow"
        );
        Fault::new(Verdict::TimeLimit, reason)
    }

    /// The fault of a process that is idle at its time limit. While its input is open, it waits for more.
    pub fn stalled(&self) -> Fault {
        let ms: u128 = self.limits.time.as_millis();
        if self.input.is_none() {
            let reason = format!("ended at the time limit of {ms} ms, mostly asleep or blocked");
            return Fault::new(Verdict::TimeLimit, reason);
        }
        let reason = format!(
            "the solution and the referee were both waiting after {ms} ms; \
             flush every query, or read with the template's macros, which do; \
             read no more than the protocol sends"
        );
        Fault::new(Verdict::IdleLimit, reason)
    }

    /// The time limit counts CPU time. By the wall clock, an idle process ends at the limit too.
    fn overtime(&self) -> Option<Fault> {
        if self.waited > self.limits.time && self.quiet_for() > IDLE {
            return Some(self.stalled());
        }
        (self.waited > self.wall_clock_cap()).then(|| self.over_the_cap(self.waited))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Turns each bare LF into CRLF. `previous` is the byte that came before these.
pub fn with_crlf(bytes: &[u8], mut previous: u8) -> Vec<u8> {
    let mut changed: Vec<u8> = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        changed.extend((byte == b'\n' && previous != b'\r').then_some(b'\r'));
        changed.push(byte);
        previous = byte;
    }
    changed
}
