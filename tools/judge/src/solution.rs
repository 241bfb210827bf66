//! The referee's handle on a running solution.

use crate::process::Process;
use crate::text::{clip, ending_in_newline};
use crate::transcript::Transcript;
use crate::{Fault, Program, Report, Ruling, Usage, Verdict, referee, wrong};
use std::fmt::Display;
use std::str::FromStr;

const DEFAULT_OUTPUT_LIMIT: usize = 64 << 20;
const STDERR_LINES_SHOWN: usize = 8;

/// Starts the program, lets `referee` talk to it, and then expects it to end with nothing more to say.
pub fn play(program: &Program, referee: impl FnOnce(&mut Solution) -> Ruling) -> Report {
    let mut solution = match Solution::start(program) {
        Ok(solution) => solution,
        Err(fault) => return fault.into(),
    };
    let ruling = referee::catch_panic(|| referee(&mut solution)).flatten();
    let ruling = ruling.and_then(|()| solution.finish());
    solution.into_report(ruling)
}

/// A real process. Every read fails with the right verdict if the process crashes, passes a limit or
/// ends too early, so a referee only has to pass errors on with `?`.
pub struct Solution {
    program: Program,
    process: Process,
    /// Set once the process has ended, or broken a limit.
    outcome: Option<Ruling>,
    output: Vec<u8>,
    output_limit: usize,
    output_taken: usize,
    line: String,
    line_taken: usize,
    transcript: Transcript,
    earlier_usage: Option<Usage>,
}

impl Solution {
    fn start(program: &Program) -> Ruling<Self> {
        Ok(Self {
            program: program.clone(),
            process: referee::off_the_clock(|| Process::start(program))?,
            outcome: None,
            output: Vec::new(),
            output_limit: DEFAULT_OUTPUT_LIMIT,
            output_taken: 0,
            line: String::new(),
            line_taken: 0,
            transcript: Transcript::default(),
            earlier_usage: None,
        })
    }

    /// Sends one or more lines. The last line end is added if it is missing.
    pub fn send(&mut self, lines: impl Display) {
        let lines = ending_in_newline(lines.to_string());
        self.transcript.record("referee", &lines);
        self.process.send(lines.into_bytes());
    }

    /// Lets the solution see the end of its input.
    pub fn close_input(&mut self) {
        self.process.close_input();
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
        let mut next = Self::start(&self.program)?;
        next.earlier_usage = self.stop();
        next.transcript = std::mem::take(&mut self.transcript);
        next.transcript.record("judge", "(starts the solution again)");
        *self = next;
        Ok(())
    }

    /// Feeds the whole input and waits for the end. The output can be read afterwards.
    pub(crate) fn run_batch(&mut self, input: &str, output_limit: Option<usize>) -> Ruling {
        self.output_limit = output_limit.unwrap_or(DEFAULT_OUTPUT_LIMIT);
        self.process.send(input.as_bytes().to_vec());
        self.close_input();
        while self.receive()? {}
        Ok(())
    }

    pub(crate) fn take_output(&mut self) -> String {
        let output = std::mem::take(&mut self.output);
        String::from_utf8(output)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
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
            self.transcript.record("solution", &self.line);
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
        if let Some(outcome) = &self.outcome {
            return outcome.clone().map(|()| false);
        }
        self.outcome = match referee::off_the_clock(|| self.process.read()) {
            Ok(Some(bytes)) if self.output.len() + bytes.len() <= self.output_limit => {
                self.output.extend(bytes);
                return Ok(true);
            }
            Ok(Some(_)) => {
                let reason =
                    format!("printed more than the output limit of {} MB", self.output_limit >> 20);
                Some(Err(Fault::new(Verdict::OutputLimit, reason)))
            }
            ended => Some(ended.map(drop)),
        };
        self.receive()
    }

    fn stop(&mut self) -> Option<Usage> {
        Usage::peak(self.process.stop(), self.earlier_usage)
    }

    fn into_report(mut self, ruling: Ruling) -> Report {
        let mut report = Report::from(ruling.err().unwrap_or(Fault::new(Verdict::Accepted, "")));
        report.usage = self.stop();
        if report.verdict == Verdict::IdleLimit && self.output_taken < self.output.len() {
            let partial = String::from_utf8_lossy(&self.output[self.output_taken..]);
            self.transcript.record("solution", &format!("(with no line end) {partial}"));
        }
        if report.verdict != Verdict::Accepted {
            report.add_excerpt("end of the transcript", self.transcript.end());
            report.add_excerpt("end of stderr", last_lines(&self.process.stderr()));
        }
        report
    }
}

fn last_lines(stderr: &str) -> String {
    let is_noise =
        |line: &&str| line.trim().is_empty() || line.starts_with("note: run with `RUST_BACKTRACE");
    let lines: Vec<String> = stderr.lines().filter(|line| !is_noise(line)).map(clip).collect();
    lines[lines.len().saturating_sub(STDERR_LINES_SHOWN)..].join("\n")
}
