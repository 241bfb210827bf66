//! Prints what jobs say, so that a save shows as one run and the last lines give its result.

use super::pastes::Pastes;
use super::protocol::{Order, Task};
use super::schedule::Stage;
use crate::display::{self, Line, say};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Screen {
    /// The runs that have been announced. One that is stopped sooner was only part of a save.
    announced: HashSet<u64>,
    /// The problems that have had their hint.
    hinted: HashSet<String>,
    /// Each problem's latest verdicts.
    counts: HashMap<String, Vec<String>>,
    /// The problem whose result is at the bottom, if nothing has come below it.
    at_bottom: Option<String>,
}

impl Screen {
    pub fn announce(&mut self, number: u64, order: &Order) {
        if self.announced.insert(number) {
            self.counts.remove(&order.problem);
            match order.task {
                Task::WarmUp => {}
                Task::Stress => say(format!("\nstressing {}", order.problem)),
                _ => say(format!("\njudging {}", order.problem)),
            }
        }
    }

    pub fn print(&mut self, problem: &str, line: Line) {
        if !matches!(line, Line::GeneralHint(_)) || self.hinted.insert(problem.to_owned()) {
            self.at_bottom = None;
            display::print(line);
        }
    }

    pub fn verdicts(&mut self, problem: &str, summary: Option<String>, counts: Vec<String>) {
        summary.inspect(|summary| say(summary));
        self.counts.insert(problem.to_owned(), counts);
        self.show_result(problem);
    }

    /// Notes that the last lines are a problem's result.
    pub fn show_result(&mut self, problem: &str) {
        self.at_bottom = Some(problem.to_owned());
    }

    /// Notes that a problem's verdicts are of files that have changed.
    pub fn outdate(&mut self, problem: &str) {
        self.counts.remove(problem);
    }

    pub fn stop(&mut self, number: u64, order: &Order, stage: Stage, cause: &str) {
        if self.announced.remove(&number) && stage == Stage::Judging {
            match order.task {
                Task::Stress => say(format!("the stress test was stopped by {cause}")),
                _ => say(format!("cancelled by {cause}")),
            }
        }
    }

    /// Gives a problem's result again if other lines have come below it.
    pub fn recap(&mut self, problem: &str, pastes: &Pastes) {
        if let Some(counts) = self.counts.get(problem)
            && self.at_bottom.as_deref() != Some(problem)
        {
            let parts: Vec<String> =
                counts.iter().cloned().chain([pastes.describe(problem)]).collect();
            say(format!("result for {problem}: {}", parts.join(", ")));
            self.show_result(problem);
        }
    }
}
