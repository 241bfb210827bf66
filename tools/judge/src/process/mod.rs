//! One run of a program under its limits.
//!
//! Every stream that could block has a thread of its own, and every buffer a bound, so no program can
//! stall the judge or fill its memory.

mod input;
mod watch;

use crate::ending;
use crate::platform::{Child, Exit};
use crate::program::Launch;
use crate::transcript::Tail;
use crate::{Fault, Limits, Ruling, Usage, Verdict};
use cf_project::threads::locked;
use input::Input;
use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};
use watch::Pulse;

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
    input: Option<Input>,
    events: Receiver<Event>,
    open_streams: u8,
    stderr: Arc<Mutex<Tail>>,
    pulse: Arc<Mutex<Pulse>>,
    exit: Option<Ruling<Exit>>,
    /// The time spent waiting for the process. The referee's own time does not count.
    waited: Duration,
}

impl Process {
    /// Whatever the process does later also unparks this thread, which can so wait for two.
    pub fn start(launch: &Launch) -> Ruling<Self> {
        let (child, (stdin, stdout, stderr_pipe)) = Child::spawn(launch).map_err(|error| {
            let path = launch.program.path.display();
            Fault::new(Verdict::RefereeFailed, format!("the judge cannot start {path}: {error}"))
        })?;
        let (sender, events) = mpsc::sync_channel(16);
        let bell = Bell { sender, owner: thread::current() };

        let to_judge: Bell = bell.clone();
        drain(stdout, bell.clone(), move |bytes| to_judge.ring(Event::Output(bytes.to_vec())));

        let stderr: Arc<Mutex<Tail>> = Arc::default();
        let pulse = Arc::new(Mutex::new(Pulse::new(launch)));
        let (tail, counted) = (stderr.clone(), pulse.clone());
        drain(stderr_pipe, bell.clone(), move |bytes| {
            locked(&tail).push(bytes);
            locked(&counted).stderr_bytes += bytes.len();
            true
        });

        let child = Arc::new(child);
        let (watched, taken, limits) = (child.clone(), pulse.clone(), launch.program.limits);
        thread::spawn(move || {
            let exit: io::Result<Exit> = watch::watch(&watched, limits, &taken);
            // Let go first, so that the child is gone as soon as the `Process` is.
            drop(watched);
            bell.ring(Event::Exited(exit));
        });

        Ok(Self {
            child,
            limits,
            output_limit: launch.output_limit,
            output_bytes: 0,
            input: Some(Input::new(stdin)),
            events,
            open_streams: 2,
            stderr,
            pulse,
            exit: None,
            waited: Duration::ZERO,
        })
    }

    /// Queues input. It never blocks, and a process that does not read is not at fault.
    pub fn send(&mut self, bytes: Vec<u8>) {
        self.input = self.input.take().map(|input| input.send(bytes));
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
                locked(&self.pulse).check_flood()?;
                return ending::exit_code(exit?, self.limits, &self.stderr()).map(Step::Ended);
            }
            let Ok(event) = self.events.recv_timeout(timeout) else { return Ok(Step::Quiet) };
            if let Some(bytes) = self.take_in(event) {
                self.output_bytes += bytes.len();
                if self.output_bytes > self.output_limit {
                    return Err(ending::too_much_output(self.output_limit));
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
        locked(&self.stderr).text()
    }

    /// How long it has had no input, no output and no CPU time.
    pub fn quiet_for(&self) -> Duration {
        locked(&self.pulse).active.elapsed()
    }

    pub fn cpu(&self) -> Duration {
        locked(&self.pulse).usage.map_or(Duration::ZERO, |usage| usage.cpu)
    }

    /// The most that a run may take by the clock. It leaves room for a busy machine.
    pub fn wall_clock_cap(&self) -> Duration {
        2 * self.limits.time + Duration::from_secs(3)
    }

    pub fn over_the_cap(&self, waited: Duration) -> Fault {
        let [waited, cpu, limit] = [waited, self.cpu(), self.limits.time].map(|t| t.as_millis());
        let reason = format!(
            "ended by the cap on wall-clock time after {waited} ms, with {cpu} ms of CPU time \
             against the limit of {limit} ms; the machine may be busy"
        );
        Fault::new(Verdict::TimeLimit, reason)
    }

    pub fn asleep(&self) -> Fault {
        let ms: u128 = self.limits.time.as_millis();
        let reason = format!("ended at the time limit of {ms} ms, mostly asleep or blocked");
        Fault::new(Verdict::TimeLimit, reason)
    }

    pub fn both_waiting(&self) -> Fault {
        let reason = format!(
            "the solution and the referee were both waiting after {} ms; \
             flush after every line, and read no more than the protocol sends",
            self.limits.time.as_millis()
        );
        Fault::new(Verdict::IdleLimit, reason)
    }

    fn expect_activity(&self) {
        locked(&self.pulse).active = Instant::now();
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
                self.exit = Some(exit.map_err(|error| {
                    Fault::new(
                        Verdict::RefereeFailed,
                        format!("the judge lost the process: {error}"),
                    )
                }));
            }
        }
        None
    }

    /// The time limit counts CPU time. By the wall clock, an idle process ends at the limit too.
    fn check_clock(&self) -> Ruling {
        let is_idle: bool = self.waited > self.limits.time && self.quiet_for() > IDLE;
        if is_idle && self.input.is_some() {
            Err(self.both_waiting())
        } else if is_idle {
            Err(self.asleep())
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

#[derive(Clone)]
struct Bell {
    sender: SyncSender<Event>,
    owner: Thread,
}

impl Bell {
    /// Tells whether anyone still listens.
    fn ring(&self, event: Event) -> bool {
        let is_heard: bool = self.sender.send(event).is_ok();
        self.owner.unpark();
        is_heard
    }
}

fn drain(
    mut stream: impl Read + Send + 'static,
    bell: Bell,
    mut take: impl FnMut(&[u8]) -> bool + Send + 'static,
) {
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(count @ 1..) = stream.read(&mut buffer) {
            if !take(&buffer[..count]) {
                return;
            }
        }
        bell.ring(Event::StreamClosed);
    });
}
