//! The round's decisions: what is stale, and which job runs next. It starts no process.

#[cfg(test)]
mod tests;

use super::protocol::{Order, Task};
use cf_project::{Snapshot, samples};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;

#[derive(Debug, PartialEq)]
pub enum Action {
    Start(Order),
    /// Cancels the job that is running.
    Stop,
    /// What is known of this problem no longer holds.
    Withdraw(String),
}

#[derive(Default)]
pub struct Schedule {
    /// The problem being worked on.
    current: Option<String>,
    /// Whether the user has shown which that is, by a save or a typed line.
    is_current_chosen: bool,
    /// The one that was current when the latest burst of saves began, and whether it is among them.
    before_burst: (Option<String>, bool),
    running: Option<Order>,
    queue: VecDeque<Order>,
    /// The files that each problem's runs have read.
    inputs: BTreeMap<String, Snapshot>,
    /// The files that the library is built from, which every problem reads.
    library: Snapshot,
    /// The problems that count as saved only because the library was.
    by_library: BTreeSet<String>,
    actions: Vec<Action>,
}

impl Schedule {
    pub fn warm_up(&mut self) {
        let for_all = |task: Task| Order { task, problem: String::new() };
        self.queue.extend([Task::WarmUp, Task::BuildAhead].map(for_all));
    }

    pub fn current(&self) -> Option<&str> {
        self.current.as_deref()
    }

    pub fn inputs(&self, problem: &str) -> Snapshot {
        self.inputs.get(problem).cloned().unwrap_or_default()
    }

    /// The problems for which a run is under way or waiting.
    pub fn pending(&self) -> impl Iterator<Item = &str> {
        let orders = self.running.iter().chain(&self.queue);
        orders.filter(|order| !order.task.is_for_all()).map(|order| order.problem.as_str())
    }

    /// Names the current problem, unless the user has shown which it is.
    pub fn suggest(&mut self, problem: &str) {
        if !self.is_current_chosen {
            self.current = Some(problem.to_owned());
        }
    }

    /// Takes note of files that the running job has read.
    pub fn read(&mut self, files: Snapshot) {
        match &self.running {
            Some(order) if order.task.is_for_all() => self.library.merge(files),
            Some(order) => self.inputs.entry(order.problem.clone()).or_default().merge(files),
            None => {}
        }
    }

    /// Withdraws each stale paste and stops a stale run. Gives the problems that are to count as
    /// saved. A file that the current problem shares with others counts for it alone.
    pub fn look(&mut self) -> Vec<String> {
        let mut saved: Vec<String> = Vec::new();
        if !self.library.take_changes().is_empty() {
            self.by_library.extend(self.current.clone());
            saved.extend(self.current.clone());
        }
        let mut changes: Vec<(String, Vec<PathBuf>)> = Vec::new();
        for (name, inputs) in &mut self.inputs {
            changes.push((name.clone(), inputs.take_changes()));
        }
        for (name, files) in changes.into_iter().filter(|(_, files)| !files.is_empty()) {
            self.actions.push(Action::Withdraw(name.clone()));
            let own_run: Option<&Order> = self.running.as_ref().filter(|run| run.problem == name);
            let is_own_case = |file: &PathBuf| file.is_dir() || samples::is_from_stress(file);
            if own_run.is_some_and(|run| run.task.is_stress()) && files.iter().all(is_own_case) {
                // The stress test has saved a case, and goes on to shrink it.
                self.enqueue(Order { task: Task::Judge, problem: name });
                continue;
            }
            let current = self.current.as_ref().filter(|&current| *current != name);
            let shared = [Some(&self.library), current.and_then(|name| self.inputs.get(name))];
            let is_own: bool = files.iter().any(|f| !shared.iter().flatten().any(|s| s.has(f)));
            let stopped: Option<Order> = self.stop(|run| run.problem == name);
            if is_own {
                self.by_library.remove(&name);
                saved.push(name);
            } else if stopped.is_some() && !saved.contains(&name) {
                self.enqueue(Order { task: Task::Judge, problem: name });
            }
        }
        saved
    }

    /// Queues problems that were saved, of which the latest comes last. Saves in one burst are a Save
    /// All, which leaves the current problem current if it is among them.
    pub fn save(&mut self, problems: &[String], is_same_burst: bool) {
        let edited: Vec<&String> =
            problems.iter().filter(|&name| !self.by_library.remove(name)).collect();
        let Some(latest) = edited.last().copied().or(problems.last()) else { return };
        if !is_same_burst {
            self.before_burst = (self.current.clone(), false);
        }
        let (worked_on, is_among_them) = &mut self.before_burst;
        *is_among_them |= worked_on.as_ref().is_some_and(|name| edited.contains(&name));
        self.current = if *is_among_them { worked_on.clone() } else { Some(latest.clone()) };
        self.is_current_chosen = true;

        self.stop_stress();
        for problem in problems {
            // A run that `look` has let live has the files as they are.
            if self.running.as_ref().is_none_or(|run| run.problem != *problem) {
                self.enqueue(Order { task: Task::Judge, problem: problem.clone() });
            }
        }
    }

    /// Makes a problem current, and does a task on it.
    pub fn order(&mut self, problem: &str, task: Option<Task>) {
        (self.current, self.is_current_chosen) = (Some(problem.to_owned()), true);
        self.before_burst = (self.current.clone(), false);
        match task.map(|task| Order { task, problem: problem.to_owned() }) {
            // The samples come first, if they are still to be run.
            Some(order) if order.task.is_stress() => self.queue.push_back(order),
            Some(order) => {
                self.stop(|run| run.problem == problem);
                self.enqueue(order);
            }
            None => {}
        }
    }

    pub fn stop_stress(&mut self) {
        self.queue.retain(|order| !order.task.is_stress());
        self.stop(|run| run.task.is_stress());
    }

    /// Takes note that the running job has ended, and gives its order. It may have to be done again.
    pub fn end(&mut self, must_repeat: bool) -> Option<Order> {
        let order: Order = self.running.take()?;
        if must_repeat && !order.task.is_for_all() {
            self.queue.push_front(order.clone());
        }
        Some(order)
    }

    /// Starts what can start, and hands over all that was decided since the last call.
    pub fn actions(&mut self) -> Vec<Action> {
        if let Some(order) = self.take_next() {
            // The run that follows builds all that the warm-up would.
            let stopped = self.stop(|_| true).filter(|stopped| stopped.task != Task::WarmUp);
            self.queue.extend(stopped);
            self.actions.push(Action::Start(order.clone()));
            self.running = Some(order);
        }
        std::mem::take(&mut self.actions)
    }

    /// The next order, if it is more urgent than the running one.
    fn take_next(&mut self) -> Option<Order> {
        let urgency = |order: &Order| match order.task {
            Task::BuildAhead => 0,
            Task::WarmUp => 1,
            _ if self.current() == Some(&order.problem) => 3,
            _ => 2,
        };
        // Of equals, the one that is nearest the front.
        let (index, next) = self.queue.iter().enumerate().rev().max_by_key(|(_, o)| urgency(o))?;
        let is_due: bool = self.running.as_ref().is_none_or(|run| urgency(next) > urgency(run));
        if is_due { self.queue.remove(index) } else { None }
    }

    fn enqueue(&mut self, order: Order) {
        self.queue.retain(|queued| queued.problem != order.problem);
        self.queue.push_front(order);
    }

    fn stop(&mut self, is_meant: impl Fn(&Order) -> bool) -> Option<Order> {
        let stopped: Order = self.running.take_if(|run| is_meant(run))?;
        self.actions.push(Action::Stop);
        Some(stopped)
    }
}
