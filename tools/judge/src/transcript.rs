//! The last lines that passed between a referee and a solution.

use crate::text::clip;
use std::collections::VecDeque;

const LINES_KEPT: usize = 12;

#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<String>,
}

impl Transcript {
    pub fn record(&mut self, speaker: &str, text: &str) {
        let last: Vec<&str> = text.lines().rev().take(LINES_KEPT).collect();
        for line in last.into_iter().rev() {
            if self.lines.len() == LINES_KEPT {
                self.lines.pop_front();
            }
            self.lines.push_back(format!("{speaker:>8}: {}\n", clip(line)));
        }
    }

    pub fn end(&self) -> String {
        self.lines.iter().map(String::as_str).collect()
    }
}
