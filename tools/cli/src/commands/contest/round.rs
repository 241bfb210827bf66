//! The round's loop. It hands each event to the schedule, and does what that decides.

use super::contents::Contents;
use super::job::{Job, Launcher};
use super::pastes::Pastes;
use super::protocol::{Message, Order, Ready, Task};
use super::saves::Saves;
use super::schedule::{Action, Schedule, Stage};
use super::screen::Screen;
use super::settling::Settling;
use super::typed::{self, Entry, Request};
use super::watcher::Watcher;
use super::{Event, Options};
use crate::companion::Delivery;
use crate::display::{self, say};
use crate::import::{self, Naming};
use crate::status::Status;
use crate::{commands, platform};
use anyhow::{Context, Result};
use cf_project::{Before, Problem, Project};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// The look at the files that needs no event.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);
/// Lets the events of one save pile up.
const EVENT_DELAY: Duration = Duration::from_millis(5);
/// The warm-up's number. The schedule counts from 1.
const WARM_UP: u64 = 0;

pub struct Round {
    root: PathBuf,
    editor: Option<OsString>,
    watcher: Watcher,
    saves: Saves,
    contents: Contents,
    settling: Settling,
    schedule: Schedule,
    launcher: Launcher,
    jobs: BTreeMap<u64, Job>,
    pub pastes: Pastes,
    screen: Screen,
    entry: Option<Entry>,
    /// How many lines in a row have asked for nothing.
    unknown_lines: u64,
    next_look: Instant,
}

impl Round {
    pub fn new(project: Project, options: &Options, events: &Sender<Event>) -> Result<Self> {
        let mut round = Self {
            root: project.root.clone(),
            editor: options.open.clone(),
            watcher: Watcher::new(&project.root, events.clone()),
            launcher: Launcher::new(&project, events.clone())?,
            pastes: Pastes::new(&project.root),
            saves: Saves::new(project),
            contents: Contents::default(),
            settling: Settling::default(),
            schedule: Schedule::default(),
            jobs: BTreeMap::new(),
            screen: Screen::default(),
            entry: None,
            unknown_lines: 0,
            next_look: Instant::now(),
        };
        round.saves.latest().inspect(|latest| round.schedule.suggest(latest));
        let warm_up = Order { task: Task::WarmUp, problem: String::new() };
        round.jobs.insert(WARM_UP, round.launcher.start(WARM_UP, warm_up, round.saves.layout)?);
        Ok(round)
    }

    /// No error ends it.
    pub fn play(mut self, events: &Receiver<Event>) -> ! {
        let mut next_roll_call = Instant::now();
        loop {
            let patience: Duration = self.next_look.saturating_duration_since(Instant::now());
            if let Ok(event) = events.recv_timeout(patience) {
                self.handle(event).unwrap_or_else(|error| show(&error));
            } else if Instant::now() >= next_roll_call {
                next_roll_call = Instant::now() + LOOK_INTERVAL / 2;
                self.call_roll();
            }
            if Instant::now() >= self.next_look {
                self.look(None);
            }
            self.act("a newer save");
            if !self.schedule.is_busy() {
                self.launcher.stand_by(self.saves.layout);
            }
        }
    }

    fn handle(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Files => self.next_look = self.next_look.min(Instant::now() + EVENT_DELAY),
            Event::Delivery(delivery) => self.import(*delivery)?,
            Event::Job(number, message) => self.hear(number, message)?,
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
    fn look(&mut self, imported: Option<&str>) {
        let mut changed: BTreeSet<String> = BTreeSet::new();
        if self.contents.refresh() {
            changed.extend(self.schedule.notice(&mut self.contents));
        }
        changed.extend(self.saves.look(&self.watcher.take_touched()));
        changed.retain(|name| Some(name.as_str()) != imported);
        self.note_changes(changed);

        let now = Instant::now();
        let (saved, is_same_burst) = self.settling.take(now);
        self.schedule.save(&self.saves.in_order(saved), is_same_burst);
        let regular: Instant = now + LOOK_INTERVAL;
        self.next_look = self.settling.next_due().unwrap_or(regular).min(regular);
    }

    fn note_changes(&mut self, problems: impl IntoIterator<Item = String>) {
        let is_stressing: bool = self.jobs.values().any(|job| job.order.task == Task::Stress);
        let now = Instant::now();
        for problem in problems {
            self.settling.change(problem, now, is_stressing);
        }
        self.next_look =
            self.settling.next_due().map_or(self.next_look, |due| due.min(self.next_look));
        self.contents.new_files.drain(..).for_each(|file| self.watcher.add(&file));
    }

    /// `cause` is what a run that is stopped now was stopped by.
    fn act(&mut self, cause: &str) {
        for action in self.schedule.actions() {
            match action {
                Action::Withdraw(problem) => {
                    self.pastes.withdraw(&problem);
                    self.screen.outdate(&problem);
                }
                Action::Stop(number, stage) => {
                    if let Some(job) = self.jobs.remove(&number) {
                        self.screen.stop(number, &job.order, stage, cause);
                    }
                }
                Action::Start(number, order) => {
                    if let Err(error) = self.start(number, order) {
                        self.schedule.end(number);
                        show(&error);
                    }
                }
            }
        }
    }

    fn start(&mut self, number: u64, order: Order) -> Result<()> {
        self.jobs.insert(number, self.launcher.start(number, order, self.saves.layout)?);
        // A job that cannot read this file can name no other.
        self.schedule.read(number, Before::take([self.root.join("Cargo.toml")]).inputs());
        Ok(())
    }

    fn hear(&mut self, number: u64, message: Message) -> Result<()> {
        let Some(order) = self.jobs.get(&number).map(|job| job.order.clone()) else {
            return Ok(());
        };
        if !matches!(message, Message::Read(_)) {
            self.screen.announce(number, &order);
        }
        match message {
            Message::Print(line) => self.screen.print(&order.problem, line),
            Message::UnderWay => {}
            Message::Read(inputs) => {
                match number {
                    WARM_UP => self.schedule.read_library(inputs),
                    _ => self.schedule.read(number, inputs),
                }
                self.contents.refresh();
                let changed: Vec<String> = self.schedule.notice(&mut self.contents);
                self.note_changes(changed);
            }
            Message::Verdicts { summary, counts, has_failed } => {
                // The same files can pass once and fail the next time.
                if has_failed && !self.pastes.is_forced(&order.problem) {
                    self.pastes.withdraw(&order.problem);
                }
                self.screen.verdicts(&order.problem, summary, counts);
                self.schedule.reach(number, Stage::Pasting);
            }
            Message::Paste(paste) => self.offer(number, &order.problem, paste)?,
            Message::Settled => {
                self.schedule.reach(number, Stage::Checking);
                self.screen.show_result(&order.problem);
                self.settling.close(&order.problem);
                self.recap();
            }
            Message::Done => self.end(number),
        }
        Ok(())
    }

    fn offer(&mut self, number: u64, problem: &str, paste: Ready) -> Result<()> {
        // A save may be on its way, and then this paste is outdated already.
        self.look(None);
        self.act("a newer save");
        if !self.schedule.offer(number, &mut self.contents) {
            return Ok(());
        }
        self.pastes.add(problem, paste);
        self.pastes.publish(problem, self.schedule.current() == Some(problem))
    }

    fn end(&mut self, number: u64) {
        if self.launcher.is_cleaned_away() {
            self.schedule.repeat(number);
        }
        self.schedule.end(number);
        self.jobs.remove(&number);
        self.recap();
    }

    fn recap(&mut self) {
        if let Some(current) = self.schedule.current().filter(|_| !self.schedule.is_busy()) {
            self.screen.recap(current, &self.pastes);
        }
    }

    /// Finds the jobs that were killed before they could say that they are done.
    fn call_roll(&mut self) {
        let gone =
            self.jobs.iter_mut().filter_map(|(&number, job)| job.is_long_gone().then_some(number));
        for number in gone.collect::<Vec<u64>>() {
            display::warn("a run ended before it was done; Enter starts it again");
            self.end(number);
        }
    }

    fn import(&mut self, delivery: Delivery) -> Result<()> {
        let imported = import::receive(delivery, Naming::Contest, |name| self.look(Some(name)));
        let Some(name) = imported else { return Ok(()) };
        self.schedule.suggest(&name);
        let Some(editor) = &self.editor else { return Ok(()) };
        let source: PathBuf = self.root.join("src").join("bin").join(format!("{name}.rs"));
        let mut process = platform::start_detached(editor, &source)
            .with_context(|| format!("cannot start {}", editor.display()))?;
        thread::spawn(move || process.wait());
        Ok(())
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        if let Some(entry) = &mut self.entry {
            let is_complete: bool = entry.push(line);
            let Some(entry) = self.entry.take_if(|_| is_complete) else { return Ok(()) };
            let name: String = entry.problem.name.clone();
            entry.save(&self.root)?;
            self.look(None);
            self.schedule.order(&name, Some(Task::Judge));
            return Ok(());
        }
        self.schedule.stop_stress();
        self.act("a typed line");
        let Some((request, named)) = typed::parse(line) else {
            self.help();
            return Ok(());
        };
        // What was saved a moment ago counts first.
        self.look(None);
        self.act("a newer save");
        let problem: Problem = self.find(named).inspect_err(|_| self.help())?;
        self.unknown_lines = 0;
        let name: &str = &problem.name;
        match request {
            Request::Run(Task::Paste) if self.pastes.has(name) => {
                self.schedule.order(name, None);
                self.screen.show_result(name);
                self.pastes.publish(name, true)?;
            }
            Request::Run(task) => self.schedule.order(name, Some(task)),
            Request::AddCase => self.entry = Some(Entry::start(problem)),
        }
        Ok(())
    }

    fn help(&mut self) {
        self.unknown_lines += 1;
        say(typed::HELP);
    }

    fn find(&self, named: Option<&str>) -> Result<Problem> {
        let Some(named) = named else {
            let current = self.schedule.current().and_then(|name| self.saves.problem(name));
            let latest = || self.saves.problem(&self.saves.latest()?);
            return current.or_else(latest).context("there is no problem yet; import one");
        };
        let problem: Problem = commands::project()?.resolve(named)?;
        problem.solution()?;
        Ok(problem)
    }
}

fn show(error: &anyhow::Error) {
    display::error(error, Status::Unusable);
}
