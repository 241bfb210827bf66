//! One run of a program under its limits.
//!
//! Every stream that could block has a thread of its own, and every buffer a bound, so no program can
//! stall the judge or fill its memory.

mod watch;

use crate::ending;
use crate::platform::{Child, Exit};
use crate::{Program, Usage};
use anyhow::Context;
use cf_project::threads::locked;
use cf_project::{Fault, Limits, Ruling, Verdict};
use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};
use watch::Readings;

pub const TICK: Duration = Duration::from_millis(10);
/// A process is idle after this long with no output and no CPU time.
pub const IDLE: Duration = Duration::from_millis(250);
/// How long the streams may stay open after the process has ended.
const LINGER: Duration = Duration::from_secs(2);

pub enum Step {
    Output(Vec<u8>),
    Quiet,
    /// The exit status of a process that kept its limits.
    Ended(i32),
}

enum Event {
    Output(Vec<u8>),
    StreamClosed,
    Exited(io::Result<Exit>),
}

pub struct Process {
    child: Arc<Child>,
    limits: Limits,
    output_limit: usize,
    output_bytes: usize,
    /// Dropping it closes the pipe, after all that was sent.
    input: Option<Sender<Vec<u8>>>,
    events: Receiver<Event>,
    open_streams: u8,
    readings: Arc<Mutex<Readings>>,
    exit: Option<Ruling<Exit>>,
    /// The time spent waiting for the process. The referee's own time does not count.
    waited: Duration,
}

impl Process {
    /// Whatever the process does later also unparks this thread, which can so wait for two.
    pub fn start(program: &Program) -> Ruling<Self> {
        let (child, (mut stdin, stdout, stderr)) = Child::spawn(program)
            .with_context(|| format!("cannot start {}", program.path.display()))?;
        let (input, queued) = mpsc::channel::<Vec<u8>>();
        let has_crlf: bool = program.machine.has_crlf;
        thread::spawn(move || {
            queued.iter().try_fold(0, |previous: u8, bytes: Vec<u8>| {
                let bytes: Vec<u8> = if has_crlf { with_crlf(&bytes, previous) } else { bytes };
                stdin.write_all(&bytes).map(|()| bytes.last().copied().unwrap_or(previous))
            })
        });
        let (sender, events) = mpsc::sync_channel(16);
        let notifier = Notifier { sender, owner: thread::current() };

        let to_judge: Notifier = notifier.clone();
        drain(stdout, notifier.clone(), move |bytes| {
            to_judge.notify(Event::Output(bytes.to_vec()))
        });

        let readings = Arc::new(Mutex::new(Readings::new(program)));
        let shared: Arc<Mutex<Readings>> = readings.clone();
        drain(stderr, notifier.clone(), move |bytes| {
            locked(&shared).stderr.push(bytes);
            true
        });

        let child = Arc::new(child);
        let (watched, taken, limits) = (child.clone(), readings.clone(), program.limits);
        thread::spawn(move || {
            let exit: io::Result<Exit> = watch::watch(&watched, limits, &taken);
            // Let go first, so that the child is gone as soon as the `Process` is.
            drop(watched);
            notifier.notify(Event::Exited(exit));
        });

        Ok(Self {
            child,
            limits,
            output_limit: program.output_limit,
            output_bytes: 0,
            input: Some(input),
            events,
            open_streams: 2,
            readings,
            exit: None,
            waited: Duration::ZERO,
        })
    }

    /// Queues input. It never blocks, and a process that does not read is not at fault.
    pub fn send(&mut self, bytes: &[u8]) {
        self.input.iter().for_each(|input| _ = input.send(bytes.to_vec()));
        self.expect_activity();
    }

    pub fn close_input(&mut self) {
        self.input = None;
        self.expect_activity();
    }

    /// Waits for output or the end, for as long as the limits allow. It is never `Quiet`.
    pub fn read(&mut self) -> Ruling<Step> {
        self.expect_activity();
        loop {
            let started = Instant::now();
            let step: Step = self.step(TICK)?;
            self.waited += started.elapsed();
            if self.exit.is_none() {
                self.check_clock()?;
            }
            if !matches!(step, Step::Quiet) {
                return Ok(step);
            }
        }
    }

    /// What happens within `timeout`. The caller keeps the wall clock.
    pub fn step(&mut self, timeout: Duration) -> Ruling<Step> {
        loop {
            if let Some(exit) = self.ending() {
                locked(&self.readings).check_flood()?;
                return ending::exit_code(exit?, self.limits, &self.stderr()).map(Step::Ended);
            }
            let Ok(event) = self.events.recv_timeout(timeout) else { return Ok(Step::Quiet) };
            if let Some(bytes) = self.take_in(event) {
                self.output_bytes += bytes.len();
                if self.output_bytes > self.output_limit {
                    return Err(ending::too_much_output(self.output_limit, ""));
                }
                self.expect_activity();
                return Ok(Step::Output(bytes));
            }
        }
    }

    /// Ends the process if it still runs, and tells what it used.
    pub fn stop(&mut self) -> Option<Usage> {
        if self.exit.is_none() {
            self.child.kill();
        }
        // Its last words on stderr may still be in the pipe.
        while self.ending().is_none() {
            match self.events.recv_timeout(TICK) {
                Ok(event) => _ = self.take_in(event),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.exit.as_ref()?.as_ref().ok()?.usage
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
             flush after every line, and read no more than the protocol sends"
        );
        Fault::new(Verdict::IdleLimit, reason)
    }

    fn expect_activity(&self) {
        locked(&self.readings).active = Instant::now();
    }

    /// How the process ended, once all that it printed has been read.
    fn ending(&self) -> Option<Ruling<Exit>> {
        self.exit.clone().filter(|_| self.open_streams == 0 || self.quiet_for() > LINGER)
    }

    /// Takes note of an event, and passes on any output.
    fn take_in(&mut self, event: Event) -> Option<Vec<u8>> {
        match event {
            Event::Output(bytes) => return Some(bytes),
            Event::StreamClosed => self.open_streams -= 1,
            Event::Exited(exit) => {
                self.expect_activity();
                self.exit = Some(exit.context("it lost the process").map_err(Fault::from));
            }
        }
        None
    }

    /// The time limit counts CPU time. By the wall clock, an idle process ends at the limit too.
    fn check_clock(&self) -> Ruling {
        if self.waited > self.limits.time && self.quiet_for() > IDLE {
            Err(self.stalled())
        } else if self.waited > self.wall_clock_cap() {
            Err(self.over_the_cap(self.waited))
        } else {
            Ok(())
        }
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

#[derive(Clone)]
struct Notifier {
    sender: SyncSender<Event>,
    owner: Thread,
}

impl Notifier {
    /// Tells whether anyone still listens.
    fn notify(&self, event: Event) -> bool {
        let is_heard: bool = self.sender.send(event).is_ok();
        self.owner.unpark();
        is_heard
    }
}

fn drain(
    mut stream: impl Read + Send + 'static,
    notifier: Notifier,
    mut take: impl FnMut(&[u8]) -> bool + Send + 'static,
) {
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(count @ 1..) = stream.read(&mut buffer) {
            if !take(&buffer[..count]) {
                return;
            }
        }
        notifier.notify(Event::StreamClosed);
    });
}
