//! The proconio source: splits lines into words, and knows the line that an error belongs to.

use crate::lines::Lines;
use proconio::source::Source;
use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, IsTerminal, StdinLock};

// proconio shows a marker nothing but the words, so their position is kept beside the source.
thread_local! {
    static LINE_NUMBER: Cell<usize> = const { Cell::new(0) };
    static AT_LINE_END: Cell<bool> = const { Cell::new(true) };
}

/// Ends the program with status 2, blaming the line that was read last.
pub fn reject(cause: impl Display) -> ! {
    eprintln!("line {}: {cause}", LINE_NUMBER.get());
    std::process::exit(2)
}

pub fn at_line_end() -> bool {
    AT_LINE_END.get()
}

/// Standard input, for `input! { from &mut input, .. }`. It never waits for a line before it needs
/// one, so it suits interactive problems. Make only one: each has a buffer of its own.
pub struct Input {
    lines: Lines,
    line: String,
    cursor: usize,
}

impl Input {
    pub fn stdin() -> Self {
        Input { lines: Lines::new(), line: String::new(), cursor: 0 }
    }

    /// Warns on standard error if any text is left. On a terminal it does not wait to find out.
    pub fn warn_if_unread(mut self) {
        if !io::stdin().is_terminal() && self.find_word() != Ok(false) {
            eprintln!("line {}: warning: ignored the extra text", LINE_NUMBER.get());
        }
    }

    /// Moves the cursor to the next word, and tells whether there is one.
    fn find_word(&mut self) -> Result<bool, &'static str> {
        while self.cursor >= self.line.len() {
            LINE_NUMBER.set(LINE_NUMBER.get() + 1);
            let line = self.lines.read()?;
            if line.is_empty() {
                return Ok(false);
            }
            self.line = with_plain_spaces(line);
            self.cursor = 0;
        }
        self.cursor = self.line.len() - self.line[self.cursor..].trim_start().len();
        Ok(true)
    }
}

impl Source<StdinLock<'static>> for Input {
    fn next_token(&mut self) -> Option<&str> {
        if self.is_empty() {
            reject("the input ends too early");
        }
        let word = self.line[self.cursor..].split(' ').next()?;
        self.cursor += word.len();
        AT_LINE_END.set(self.cursor == self.line.len());
        Some(word)
    }

    fn is_empty(&mut self) -> bool {
        !self.find_word().unwrap_or_else(|cause| reject(cause))
    }
}

/// Turns tabs, no-break spaces and byte-order marks into spaces, and trims the end.
fn with_plain_spaces(mut line: String) -> String {
    line.truncate(line.trim_end().len());
    if line.bytes().fold(false, |odd, byte| odd | !(b' '..=b'~').contains(&byte)) {
        line = line.replace(|c: char| c.is_whitespace() || c == '\u{FEFF}', " ");
        line.truncate(line.trim_end().len());
    }
    line
}
