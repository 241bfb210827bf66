//! What the round does about each typed line.

use super::protocol::Task;
use super::round::{Round, Submission};
use super::typed::{self, TypedCase, TypedLine};
use crate::commands::{self, submit};
use crate::display::{self, say};
use crate::scaffold::{self, RefereeKind};
use anyhow::{Context, Result};
use cf_project::{Config, Problem, samples};
use std::path::PathBuf;

impl Round {
    pub fn obey(&mut self, line: &str) -> Result<()> {
        if let Some(case) = &mut self.typed_case {
            let is_complete: bool = case.push(line);
            let Some(case) = self.typed_case.take_if(|_| is_complete) else { return Ok(()) };
            let name: String = case.problem.name.clone();
            case.save(&self.root)?;
            self.judge_after_change(&name);
            return Ok(());
        }
        // What was saved a moment ago counts first.
        self.look(None);
        self.act("a newer save");
        self.schedule.stop_stress();
        self.act("a typed line");
        let Some((request, named)) = typed::parse(line) else {
            self.help();
            return Ok(());
        };
        let problem: Problem = self.find(named).inspect_err(|_| self.help())?;
        let name: &str = &problem.name;
        self.unknown_lines = 0;
        self.withdraw_submission("a typed line");
        self.schedule.order(name, None);
        self.act("a typed line");
        match request {
            TypedLine::Run(Task::Force) if self.pastes.ready(name).is_some() => {
                self.pastes.forget_copy();
                self.conclude(name);
            }
            TypedLine::Run(task) if task.is_stress() && lacks_generator(&problem) => {
                self.add_referee(&problem)?;
            }
            TypedLine::Run(task) => self.schedule.order(name, Some(task)),
            TypedLine::AddCase => self.typed_case = Some(TypedCase::start(problem)),
            TypedLine::AllowSeveralAnswers => {
                Config::set(&problem.samples, "several-answers", true)?;
                say(format!("{name} now has several-answers = true in {}", Config::FILE));
                self.judge_after_change(name);
            }
            TypedLine::KeepAsBruteForce => {
                let copy: PathBuf = scaffold::keep_as_brute_force(&problem)?;
                let path = display::relative(&copy, &self.root);
                say(format!("kept as {path}; s now compares the solution with that"));
                self.judge_after_change(name);
            }
            TypedLine::Submit => {
                self.submission = Some(Submission { problem: name.to_owned(), offer: None });
                if self.schedule.pending().any(|pending| pending == name) {
                    say(format!("{name} will be offered to the browser if it turns out ready"));
                } else if self.pastes.outcome(name).is_none() {
                    self.schedule.order(name, Some(Task::Judge));
                } else {
                    self.conclude(name);
                }
            }
        }
        Ok(())
    }

    /// Gives a problem's last line, and offers its paste to the browser if a `submit` is waiting for it.
    pub fn conclude(&mut self, name: &str) {
        let is_waiting = |asked: &mut Submission| asked.problem == name && asked.offer.is_none();
        let submission: Option<Submission> = self.submission.take_if(is_waiting);
        if submission.is_some() && self.pastes.ready(name).is_none() {
            say("nothing is offered to the browser");
        }
        self.pastes.give_last_line(name);
        self.screen.at_bottom = Some(name.to_owned());
        let Some((submission, paste)) = submission.zip(self.pastes.ready(name)) else { return };
        let problem: Option<Problem> = self.saves.problem(name);
        let path: String = display::relative(&self.pastes.path(name), &self.root).to_string();
        let offer = submit::offer(name, problem.as_ref(), paste, &path, self.schedule.inputs(name));
        self.submission = offer.map(|offer| Submission { offer: Some(offer), ..submission });
    }

    pub fn withdraw_submission(&mut self, cause: &str) {
        let Some(Submission { problem, offer }) = self.submission.take() else { return };
        if offer.is_none_or(|offer| offer.withdraw()) {
            say(format!("the offer of {problem} to the browser was withdrawn by {cause}"));
        }
    }

    fn add_referee(&mut self, problem: &Problem) -> Result<()> {
        let referee: PathBuf =
            scaffold::add_referee(&commands::project()?, problem, RefereeKind::BruteForce)?;
        let has_brute_force: bool = Config::read(&problem.samples)?.brute_force.is_some();
        let parts: &str = if has_brute_force { "generator" } else { "generator and brute force" };
        let path = display::relative(&referee, &self.root);
        say(format!("created {path}; write its {parts}, and then type s again"));
        self.judge_after_change(&problem.name);
        self.open(&referee)
    }

    /// Judges a problem whose files the round itself has just changed.
    fn judge_after_change(&mut self, name: &str) {
        self.look(Some(name));
        self.schedule.order(name, Some(Task::Judge));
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

/// An interactive problem needs an interactor first, and the stress test says so.
fn lacks_generator(problem: &Problem) -> bool {
    let has_none = |config: Config| config.generator.is_none();
    Config::read(&problem.samples).is_ok_and(has_none)
        && !problem.referee.exists()
        && !samples::are_played(problem)
}
