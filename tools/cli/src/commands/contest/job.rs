//! Starts jobs. Each is a process of its own, so that it can be ended at any moment. While the round is
//! idle the next one stands by, and has asked cargo about the project before its order comes.

use super::Event;
use super::protocol::{Message, Order};
use crate::display::Line;
use anyhow::{Context, Result};
use cf_judge::ChildGuard;
use cf_project::{Project, Scratch};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Seek};
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::{env, thread};

pub const WORK_COMMAND: &str = "contest-job";

pub struct Launcher {
    /// This program, held open. It outlasts a new build of the tools, and `cargo clean`.
    own_program: File,
    copy: Option<(PathBuf, Scratch)>,
    work_folder: PathBuf,
    events: Sender<Event>,
    /// With the [layout](super::saves::Saves::layout) that the project had when it started.
    standby: Option<(u64, Waiting)>,
}

/// A job that has no order yet.
struct Waiting {
    process: ChildGuard,
    input: PipeWriter,
    streams: [PipeReader; 2],
}

/// Dropping it cancels it.
pub struct Job {
    pub order: Order,
    process: ChildGuard,
    was_seen_ended: bool,
}

impl Launcher {
    pub fn new(project: &Project, events: Sender<Event>) -> Result<Self> {
        let own_program =
            env::current_exe().and_then(File::open).context("cannot open the tools")?;
        let work_folder: PathBuf = project.work_folder();
        Ok(Self { own_program, copy: None, work_folder, events, standby: None })
    }

    /// If none can start, the next order says why.
    pub fn stand_by(&mut self, layout: u64) {
        if !self.is_cleaned_away() {
            let waiting: Option<Waiting> = self.take_standby(layout).or_else(|| self.spawn().ok());
            self.standby = waiting.map(|waiting| (layout, waiting));
        }
    }

    pub fn start(&mut self, number: u64, order: Order, layout: u64) -> Result<Job> {
        let Waiting { process, input, streams } = match self.take_standby(layout) {
            Some(waiting) => waiting,
            None => self.spawn()?,
        };
        serde_json::to_writer(input, &order).context("cannot start a run")?;
        for stream in streams {
            let events: Sender<Event> = self.events.clone();
            thread::spawn(move || {
                for line in BufReader::new(stream).split(b'\n').map_while(Result::ok) {
                    // Only a panic prints anything else.
                    let plain =
                        |_| Message::Print(Line::Error(String::from_utf8_lossy(&line).into()));
                    let message: Message = serde_json::from_slice(&line).unwrap_or_else(plain);
                    let _ = events.send(Event::Job(number, message));
                }
            });
        }
        Ok(Job { order, process, was_seen_ended: false })
    }

    /// Whether `cargo clean` has run since the last job started.
    pub fn is_cleaned_away(&self) -> bool {
        self.copy.as_ref().is_some_and(|(path, _)| !path.exists())
    }

    fn take_standby(&mut self, layout: u64) -> Option<Waiting> {
        let (known, mut waiting) = self.standby.take()?;
        let is_fit: bool =
            known == layout && !self.is_cleaned_away() && !waiting.process.has_ended();
        is_fit.then_some(waiting)
    }

    fn spawn(&mut self) -> Result<Waiting> {
        let program: PathBuf = self.program()?;
        let (process, input, streams) =
            ChildGuard::spawn_with_input(&program, vec![WORK_COMMAND.to_owned()], Vec::new())
                .with_context(|| format!("cannot start {}", program.display()))?;
        Ok(Waiting { process, input, streams })
    }

    fn program(&mut self) -> Result<PathBuf> {
        if let Some((path, _)) = self.copy.as_ref().filter(|(path, _)| path.exists()) {
            return Ok(path.clone());
        }
        // The old claim goes first, since the new one may be on the same folder.
        self.copy = None;
        let folder = Scratch::new(&self.work_folder)?;
        let path: PathBuf = folder.path().join("tools").with_extension(env::consts::EXE_EXTENSION);
        let mut copy = || {
            self.own_program.rewind()?;
            io::copy(&mut self.own_program, &mut File::create(&path)?)?;
            fs::set_permissions(&path, self.own_program.metadata()?.permissions())
        };
        copy().with_context(|| format!("cannot write {}", path.display()))?;
        self.copy = Some((path.clone(), folder));
        Ok(path)
    }
}

impl Job {
    /// Whether its process had ended by the previous call, so that all it said has arrived. Its pipes
    /// cannot tell: a linker's server may hold them.
    pub fn is_long_gone(&mut self) -> bool {
        std::mem::replace(&mut self.was_seen_ended, self.process.has_ended())
    }
}
