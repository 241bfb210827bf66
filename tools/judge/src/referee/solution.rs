//! The referee's handle on a running solution.

use super::panics::catch_panic;
use super::stopwatch;
use crate::ending::expect_zero;
use crate::process::{Process, Step};
use crate::transcript::Transcript;
use crate::{CaseResult, Program};
use cf_project::text::{clip, ending_in_newline};
use cf_project::{Ruling, wrong};
use std::fmt::Display;
use std::mem;
use std::str::FromStr;

/// Starts the program, lets `referee` talk to it, and then expects it to end with nothing more to say.
pub fn play(program: &Program, referee: impl FnOnce(&mut Solution) -> Ruling) -> CaseResult {
    Solution::new(program.clone()).interact(referee)
}

/// A real process. Every read fails with the right verdict if the process crashes, passes a limit or
/// ends too early, so a referee only has to pass errors on with `?`.
#[derive(Default)]
pub struct Solution {
    program: Program,
    /// It is `None` for a checker, which reads the output of a run that is over.
    process: Option<Process>,
    /// Set once the process has ended, or broken a limit.
    outcome: Option<Ruling>,
    output: Vec<u8>,
    output_taken: usize,
    line: String,
    line_taken: usize,
    transcript: Transcript,
    earlier_runs: Option<CaseResult>,
}

impl Solution {
    pub(crate) fn new(program: Program) -> Self {
        Self { program, ..Self::default() }
    }

    pub(crate) fn interact(self, interactor: impl FnOnce(&mut Self) -> Ruling) -> CaseResult {
        self.submit_to(|solution| solution.start().and_then(|()| interactor(solution)))
    }

    pub(crate) fn check(
        self,
        output: String,
        checker: impl FnOnce(&mut Self) -> Ruling,
    ) -> CaseResult {
        Self { output: output.into_bytes(), ..self }.submit_to(checker)
    }

    /// Sends one or more lines. The last line end is added if it is missing.
    pub fn send(&mut self, lines: impl Display) {
        let lines: Vec<u8> = ending_in_newline(lines.to_string()).into_bytes();
        self.transcript.record("referee", &lines);
        if let Some(process) = &mut self.process {
            process.send(&lines);
        }
    }

    /// Lets the solution see the end of its input.
    pub fn close_input(&mut self) {
        self.process.iter_mut().for_each(Process::close_input);
    }

    /// Reads the rest of the current line, or else the next line that is not blank, trimmed.
    /// `what` names it for the error message.
    pub fn read_line(&mut self, what: &str) -> Ruling<String> {
        let line = self.rest_of_line(what)?.to_owned();
        self.line_taken = self.line.len();
        Ok(line)
    }

    /// Reads and parses the next word. `what` names it for the error message.
    pub fn read<T: FromStr>(&mut self, what: &str) -> Ruling<T> {
        let rest = self.rest_of_line(what)?;
        let word = rest.split(char::is_whitespace).next().unwrap_or(rest);
        let value =
            word.parse().or_else(|_| wrong(format!("expected {what}, found `{}`", clip(word))));
        let unread = rest.len() - word.len();
        self.line_taken = self.line.len() - unread;
        value
    }

    /// Expects this run to end, then starts a new process that shares nothing with it.
    pub fn restart(&mut self) -> Ruling {
        self.finish()?;
        let next = Self::new(self.program.clone());
        self.earlier_runs = Some(mem::replace(self, next).into_result(Ok(())));
        self.start()
    }

    fn start(&mut self) -> Ruling {
        self.process = Some(stopwatch::pause(|| Process::start(&self.program))?);
        Ok(())
    }

    fn submit_to(mut self, referee: impl FnOnce(&mut Self) -> Ruling) -> CaseResult {
        let ruling: Ruling =
            catch_panic(|| referee(&mut self)).flatten().and_then(|()| self.finish());
        self.into_result(ruling)
    }

    fn finish(&mut self) -> Ruling {
        self.close_input();
        if self.find_text()? {
            let extra = self.read_line("more output")?;
            return wrong(format!("expected the end of the output, found `{}`", clip(&extra)));
        }
        Ok(())
    }

    fn rest_of_line(&mut self, what: &str) -> Ruling<&str> {
        if !self.find_text()? {
            return wrong(format!("expected {what}, found the end of the output"));
        }
        Ok(self.line[self.line_taken..].trim_start())
    }

    /// Moves on to a line with unread text, and tells whether there is one.
    fn find_text(&mut self) -> Ruling<bool> {
        while self.line_taken == self.line.len() {
            let end = self.wait_for_line_end()?;
            if end == self.output_taken {
                return Ok(false);
            }
            self.line =
                String::from_utf8_lossy(&self.output[self.output_taken..end]).trim().to_owned();
            (self.output_taken, self.line_taken) = (end, 0);
            self.transcript.record("solution", format!("{}\n", self.line).as_bytes());
        }
        Ok(true)
    }

    fn wait_for_line_end(&mut self) -> Ruling<usize> {
        let mut searched = self.output_taken;
        loop {
            if let Some(offset) = self.output[searched..].iter().position(|&byte| byte == b'\n') {
                return Ok(searched + offset + 1);
            }
            searched = self.output.len();
            if !self.receive()? {
                return Ok(searched);
            }
        }
    }

    /// Waits for more output, and tells whether any came.
    fn receive(&mut self) -> Ruling<bool> {
        if let (Some(process), None) = (&mut self.process, &self.outcome) {
            match stopwatch::pause(|| process.read()) {
                Ok(Step::Output(bytes)) => {
                    self.output.extend(bytes);
                    return Ok(true);
                }
                Ok(Step::Quiet) => return Ok(true),
                Ok(Step::Ended(code)) => self.outcome = Some(expect_zero(code, &process.stderr())),
                Err(fault) => self.outcome = Some(Err(fault)),
            }
        }
        self.outcome.clone().unwrap_or(Ok(())).map(|()| false)
    }

    fn into_result(mut self, ruling: Ruling) -> CaseResult {
        if matches!(self.outcome, Some(Err(_))) {
            self.transcript.record("solution", &self.output[self.output_taken..]);
        }
        let mut run: CaseResult = match &mut self.process {
            Some(process) => CaseResult::of_process(process, ruling),
            None => CaseResult { fault: ruling.err(), ..CaseResult::default() },
        };
        run.transcript = self.transcript.into_text();
        match self.earlier_runs {
            Some(earlier) => earlier.then_restarted(run),
            None => run,
        }
    }
}
