//! The round's loop. It hands each event to the schedule, and does what that decides.

use super::bursts::Bursts;
use super::job::{Job, Launcher};
use super::pastes::Pastes;
use super::protocol::{Message, Order, Task};
use super::saves::Saves;
use super::schedule::{Action, Schedule};
use super::screen::Screen;
use super::typed::TypedCase;
use super::watcher::Watcher;
use super::{Event, Options};
use crate::companion::Delivery;
use crate::display::{self, say};
use crate::import::{self, Naming};
use crate::paste::{Outcome, Reason};
use crate::platform;
use crate::submit::Offer;
use anyhow::{Context, Result};
use cf_project::{Project, Snapshot};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// The look at the files that needs no event.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);
/// Lets the events of one save pile up.
const EVENT_DELAY: Duration = Duration::from_millis(5);

pub struct Round {
    pub root: PathBuf,
    pub saves: Saves,
    pub schedule: Schedule,
    pub pastes: Pastes,
    pub screen: Screen,
    pub typed_case: Option<TypedCase>,
    pub submission: Option<Submission>,
    /// How many lines in a row have asked for nothing.
    pub unknown_lines: u64,
    editor: Option<OsString>,
    watcher: Watcher,
    bursts: Bursts,
    launcher: Launcher,
    job: Option<Job>,
    next_look: Instant,
}

/// What a typed `submit` has set going.
pub struct Submission {
    pub problem: String,
    /// There is none while the problem's run is still to end.
    pub offer: Option<Offer>,
}

impl Round {
    pub fn new(
        project: Project,
        pastes: Pastes,
        options: &Options,
        events: &Sender<Event>,
    ) -> Result<Self> {
        let mut round = Self {
            root: project.root.clone(),
            editor: options.open.clone(),
            watcher: Watcher::new(&project.root, events.clone()),
            launcher: Launcher::new(&project, events.clone())?,
            saves: Saves::new(project),
            pastes,
            bursts: Bursts::default(),
            schedule: Schedule::default(),
            screen: Screen::default(),
            job: None,
            typed_case: None,
            submission: None,
            unknown_lines: 0,
            next_look: Instant::now(),
        };
        round.saves.latest().inspect(|latest| round.schedule.suggest(latest));
        round.schedule.warm_up();
        say("building what solutions need");
        Ok(round)
    }

    /// The round keeps running after an error.
    pub fn play(mut self, events: &Receiver<Event>) -> ! {
        loop {
            self.act("a newer save");
            self.repeat_last_line();
            let wake: Instant = self.screen.heading_due.unwrap_or(self.next_look);
            let patience = wake.min(self.next_look).saturating_duration_since(Instant::now());
            if let Ok(event) = events.recv_timeout(patience) {
                self.handle(event).unwrap_or_else(|error| display::error(&error));
            }
            if self.screen.heading_due.is_some_and(|due| due <= Instant::now()) {
                self.screen.announce();
            }
            if Instant::now() >= self.next_look {
                self.look(None);
            }
        }
    }

    fn handle(&mut self, event: Event) -> Result<()> {
        let running: Option<u64> = self.job.as_ref().map(|job| job.number);
        match event {
            Event::Files => self.next_look = self.next_look.min(Instant::now() + EVENT_DELAY),
            Event::Delivery(delivery) => self.import(*delivery)?,
            Event::Job(number, _) | Event::JobGone(number) if running != Some(number) => {}
            Event::Job(_, Message::Print(line)) => self.screen.print(line),
            Event::Job(_, Message::Read(files)) => {
                files.files().for_each(|file| self.watcher.add(file));
                self.schedule.read(files);
                self.look(None);
            }
            Event::Job(number, Message::Done(outcome)) => {
                // A save may be on its way. It stops the job, whose outcome is then outdated.
                self.look(None);
                self.act("a newer save");
                if self.job.as_ref().is_some_and(|job| job.number == number) {
                    self.end_job(outcome);
                }
            }
            Event::JobGone(_) => self.fail_job("its run was killed; Enter starts it again"),
            Event::Line(line, receipt) => {
                let obeyed: Result<()> = self.obey(&line);
                self.act("a typed line");
                let _ = receipt.send(self.unknown_lines);
                obeyed?;
            }
        }
        Ok(())
    }

    /// A new problem's files are no save, and must not cancel the run in progress.
    pub fn look(&mut self, imported: Option<&str>) {
        let mut changed: BTreeSet<String> = self.schedule.look().into_iter().collect();
        changed.extend(self.saves.look(&self.watcher.take_touched()));
        changed.retain(|name| Some(name.as_str()) != imported);
        if !changed.is_empty() {
            self.withdraw_submission("a save");
        }
        let now = Instant::now();
        changed.into_iter().for_each(|problem| self.bursts.change(problem, now));
        let (saved, is_same_burst) = self.bursts.take(now);
        self.schedule.save(&self.saves.in_order(saved), is_same_burst);
        let regular: Instant = now + LOOK_INTERVAL;
        self.next_look = self.bursts.next_due().unwrap_or(regular).min(regular);
    }

    /// `cause` is what a run that is stopped now was stopped by.
    pub fn act(&mut self, cause: &str) {
        self.pastes.follow(self.schedule.current());
        for action in self.schedule.actions() {
            match action {
                Action::Withdraw(problem) => self.pastes.withdraw(&problem),
                Action::Stop => {
                    self.job = None;
                    self.screen.cancel(cause);
                }
                Action::Start(order) => self.start(&order),
            }
        }
    }

    fn start(&mut self, order: &Order) {
        self.screen.start(order);
        // A job that cannot read this file can name no other.
        self.schedule.read(Snapshot::of([self.root.join("Cargo.toml")]));
        match self.launcher.start(order) {
            Ok(job) => self.job = Some(job),
            Err(error) => self.fail_job(&format!("{error:#}")),
        }
    }

    fn fail_job(&mut self, cause: &str) {
        self.end_job(Some(Outcome::NotReady(Reason::new(cause).firm())));
    }

    fn end_job(&mut self, outcome: Option<Outcome>) {
        let must_repeat: bool = self.job.take().is_some() && self.launcher.is_cleaned_away();
        let Some(Order { task, problem }) = self.schedule.end(must_repeat) else { return };
        if task == Task::WarmUp {
            say(
                "ready: save a solution to judge it; ? lists what you can type; Ctrl-C ends the round",
            );
        }
        if task.is_for_all() || must_repeat {
            return;
        }
        self.screen.announce();
        self.bursts.close(&problem);
        match outcome {
            Some(outcome) => {
                self.pastes.set(&problem, outcome);
                self.conclude(&problem);
            }
            None if self.pastes.outcome(&problem).is_some() => self.conclude(&problem),
            None => self.schedule.order(&problem, Some(Task::Judge)),
        }
    }

    /// Once all runs are over, the line at the bottom is the current problem's.
    fn repeat_last_line(&mut self) {
        let is_idle: bool = self.schedule.pending().next().is_none() && self.typed_case.is_none();
        if let Some(current) = self.schedule.current().filter(|_| is_idle).map(str::to_owned)
            && self.screen.at_bottom.as_ref() != Some(&current)
            && self.pastes.outcome(&current).is_some()
        {
            self.conclude(&current);
        }
    }

    fn import(&mut self, delivery: Delivery) -> Result<()> {
        let imported = import::receive(delivery, Naming::Contest, |name| self.look(Some(name)));
        let Some(name) = imported else { return Ok(()) };
        self.schedule.suggest(&name);
        self.open(&self.root.join("src").join("bin").join(format!("{name}.rs")))
    }

    pub fn open(&self, file: &Path) -> Result<()> {
        let Some(editor) = &self.editor else { return Ok(()) };
        let mut process = platform::start_detached(editor, file)
            .with_context(|| format!("cannot start {}", editor.display()))?;
        thread::spawn(move || process.wait());
        Ok(())
    }
}
