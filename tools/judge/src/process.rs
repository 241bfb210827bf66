//! One run of a solution under its limits.
//!
//! Every stream has a thread of its own and every buffer a bound, so no solution can block the judge
//! or fill its memory.

use crate::platform::{self, Child, Exit};
use crate::{Fault, Limits, Ruling, Usage, Verdict};
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(10);
/// A process is idle after this long with no output and no CPU time.
const IDLE: Duration = Duration::from_millis(250);
/// How long the streams may stay open after the process has ended.
const LINGER: Duration = Duration::from_secs(2);
/// Lets endless recursion reach the end of its 256 MB stack, and be named as that.
const MEMORY_MARGIN: u64 = 16 << 20;
const STDERR_BYTES_KEPT: usize = 8 << 10;

/// A built solution and the limits that it runs under.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub path: PathBuf,
    pub args: Vec<String>,
    pub limits: Limits,
}

impl Program {
    pub fn new(path: impl Into<PathBuf>, limits: Limits) -> Self {
        Self { path: path.into(), args: Vec::new(), limits }
    }
}

enum Event {
    Output(Vec<u8>),
    StreamClosed,
    Exited,
}

pub struct Process {
    child: Arc<Child>,
    limits: Limits,
    input: Option<Sender<Vec<u8>>>,
    events: Receiver<Event>,
    open_streams: u8,
    stderr: Arc<Mutex<Vec<u8>>>,
    watcher: Option<JoinHandle<io::Result<Exit>>>,
    exit: Option<Exit>,
    /// The time spent waiting for the process. The referee's own time does not count.
    waited: Duration,
    last_activity: Duration,
    last_cpu: Duration,
}

impl Process {
    pub fn start(program: &Program) -> Ruling<Self> {
        let (child, (mut stdin, stdout, stderr_pipe)) = Child::spawn(program).map_err(|error| {
            let reason = format!("the judge cannot start {}: {error}", program.path.display());
            Fault::new(Verdict::RefereeFailed, reason)
        })?;
        let (child, limits) = (Arc::new(child), program.limits);
        let (to_judge, events) = mpsc::sync_channel(16);

        let (input, queue) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || queue.iter().try_for_each(|bytes| stdin.write_all(&bytes)));

        let sender = to_judge.clone();
        drain(stdout, to_judge.clone(), move |bytes| {
            sender.send(Event::Output(bytes.to_vec())).is_ok()
        });

        let stderr = Arc::new(Mutex::new(Vec::new()));
        let tail = Arc::clone(&stderr);
        drain(stderr_pipe, to_judge.clone(), move |bytes| {
            let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
            tail.extend_from_slice(bytes);
            let excess = tail.len().saturating_sub(STDERR_BYTES_KEPT);
            tail.drain(..excess);
            true
        });

        let watched = Arc::clone(&child);
        let watcher = thread::spawn(move || {
            let exit = watch(&watched, limits);
            // A full channel wakes the judge anyway.
            let _ = to_judge.try_send(Event::Exited);
            exit
        });

        Ok(Self {
            child,
            limits,
            input: Some(input),
            events,
            open_streams: 2,
            stderr,
            watcher: Some(watcher),
            exit: None,
            waited: Duration::ZERO,
            last_activity: Duration::ZERO,
            last_cpu: Duration::ZERO,
        })
    }

    /// Queues input. It never blocks, and a process that does not read is not at fault.
    pub fn send(&self, bytes: Vec<u8>) {
        if let Some(input) = &self.input {
            let _ = input.send(bytes);
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// The next piece of output, or `None` once the process has ended well.
    pub fn read(&mut self) -> Ruling<Option<Vec<u8>>> {
        loop {
            let lingered = self.waited - self.last_activity > LINGER;
            if let Some(exit) = self.exit.filter(|_| self.open_streams == 0 || lingered) {
                return rule_on_exit(exit, self.limits, &self.stderr()).map(|()| None);
            }
            let started = Instant::now();
            let event = self.events.recv_timeout(TICK);
            self.waited += started.elapsed();
            match event {
                Ok(Event::Output(bytes)) => {
                    self.last_activity = self.waited;
                    self.check_clock()?;
                    return Ok(Some(bytes));
                }
                Ok(Event::StreamClosed) => self.open_streams -= 1,
                Ok(Event::Exited) => self.collect_exit()?,
                Err(_) if self.watcher.as_ref().is_none_or(JoinHandle::is_finished) => {
                    self.collect_exit()?
                }
                Err(_) => {
                    let cpu = self.child.usage().map_or(self.last_cpu, |usage| usage.cpu);
                    if cpu > self.last_cpu {
                        (self.last_cpu, self.last_activity) = (cpu, self.waited);
                    }
                    self.check_clock()?;
                }
            }
        }
    }

    /// Ends the process if it still runs, and tells what it used.
    pub fn stop(&mut self) -> Option<Usage> {
        self.child.kill();
        let _ = self.collect_exit();
        self.exit?.usage
    }

    /// The end of standard error.
    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.stderr.lock().unwrap_or_else(PoisonError::into_inner))
            .into_owned()
    }

    fn collect_exit(&mut self) -> Ruling {
        if let Some(watcher) = self.watcher.take() {
            let exit =
                watcher.join().unwrap_or_else(|_| Err(io::Error::other("a thread panicked")));
            self.last_activity = self.waited;
            self.exit = Some(exit.map_err(|error| {
                Fault::new(Verdict::RefereeFailed, format!("the judge lost the solution: {error}"))
            })?);
        }
        Ok(())
    }

    /// The time limit counts CPU time. By the wall clock, an idle process ends at the limit too, and
    /// one that is only slowed by a busy machine gets longer.
    fn check_clock(&self) -> Ruling {
        let (limit, ms) = (self.limits.time, self.limits.time.as_millis());
        let idle = self.waited > limit && self.waited - self.last_activity > IDLE;
        if idle && self.input.is_some() {
            let reason = format!(
                "the solution and the referee were both waiting after {ms} ms; \
                 flush after every line, and read no more than the protocol sends"
            );
            Err(Fault::new(Verdict::IdleLimit, reason))
        } else if idle || self.waited > 2 * limit + Duration::from_secs(3) {
            let reason = format!("ended at the time limit of {ms} ms, mostly asleep or blocked");
            Err(Fault::new(Verdict::TimeLimit, reason))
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

fn drain(
    mut stream: impl Read + Send + 'static,
    events: SyncSender<Event>,
    mut take: impl FnMut(&[u8]) -> bool + Send + 'static,
) {
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(count @ 1..) = stream.read(&mut buffer) {
            if !take(&buffer[..count]) {
                return;
            }
        }
        let _ = events.send(Event::StreamClosed);
    });
}

/// Waits for the process, and ends it when it passes a limit.
fn watch(child: &Child, limits: Limits) -> io::Result<Exit> {
    let mut seen: Option<Usage> = None;
    loop {
        if let Some(mut exit) = child.wait(TICK)? {
            exit.usage = Usage::peak(exit.usage, seen);
            return Ok(exit);
        }
        seen = Usage::peak(child.usage(), seen);
        if seen.is_some_and(|u| {
            u.cpu > limits.time || u.memory_bytes > limits.memory_bytes + MEMORY_MARGIN
        }) {
            child.kill();
        }
    }
}

fn rule_on_exit(Exit { status, usage }: Exit, limits: Limits, stderr: &str) -> Ruling {
    let died_of = |message: &str| !status.success() && stderr.contains(message);
    let (ms, mb) = (limits.time.as_millis(), limits.memory_bytes >> 20);
    let (verdict, reason) = if died_of("has overflowed its stack") {
        (Verdict::RuntimeError, "stack overflow".to_owned())
    } else if usage.is_some_and(|u| u.memory_bytes > limits.memory_bytes)
        || died_of("memory allocation of ")
    {
        (Verdict::MemoryLimit, format!("needed more than the memory limit of {mb} MB"))
    } else if usage.is_some_and(|u| u.cpu > limits.time) {
        (Verdict::TimeLimit, format!("ended at the time limit of {ms} ms"))
    } else if let Some(name) = platform::crash_name(status) {
        (Verdict::RuntimeError, format!("ended by {name}"))
    } else if died_of(" panicked at ") {
        (Verdict::RuntimeError, "the solution panicked".to_owned())
    } else if let Some(code) = status.code().filter(|&code| code != 0) {
        (Verdict::RuntimeError, format!("ended with exit status {code}"))
    } else {
        return Ok(());
    };
    Err(Fault::new(verdict, reason))
}
