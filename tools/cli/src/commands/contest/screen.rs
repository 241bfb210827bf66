//! Prints what the job says, so that one save shows as one run.

use super::protocol::{Order, Task};
use crate::display::{self, Line, say};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// A run that is cancelled sooner, and has said nothing, was only the first piece of a save.
const HEADING_DELAY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Screen {
    /// The run that has no heading yet, and when it is to get one.
    unannounced: Option<(Order, Instant)>,
    /// The run that has its heading.
    announced: Option<Order>,
    /// The problems that have had their hint.
    hinted: HashSet<String>,
    /// The problem whose last line is at the bottom, if no run has printed below it.
    pub at_bottom: Option<String>,
}

impl Screen {
    pub fn start(&mut self, order: &Order) {
        self.announced = None;
        self.unannounced =
            (!order.task.is_for_all()).then(|| (order.clone(), Instant::now() + HEADING_DELAY));
    }

    pub fn heading_due(&self) -> Option<Instant> {
        self.unannounced.as_ref().map(|&(_, due)| due)
    }

    pub fn announce(&mut self) {
        if let Some((order, _)) = self.unannounced.take() {
            let verb: &str = if order.task.is_stress() { "stressing" } else { "judging" };
            say(format!("\n{verb} {}", order.problem));
            (self.announced, self.at_bottom) = (Some(order), None);
        }
    }

    pub fn print(&mut self, order: &Order, line: Line) {
        self.announce();
        let is_repeated_hint: bool =
            matches!(line, Line::GeneralHint(_)) && !self.hinted.insert(order.problem.clone());
        if !is_repeated_hint && order.task != Task::BuildAhead {
            display::print(line);
        }
    }

    pub fn cancel(&mut self, cause: &str) {
        self.unannounced = None;
        match self.announced.take() {
            Some(order) if order.task.is_stress() => {
                say(format!("the stress test was stopped by {cause}"));
            }
            Some(_) => say(format!("cancelled by {cause}")),
            None => {}
        }
    }
}
