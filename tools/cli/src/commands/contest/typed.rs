//! The lines that are typed into a round.

use super::Event;
use super::protocol::Task;
use crate::display::{self, say};
use crate::platform;
use anyhow::{Result, ensure};
use cf_project::samples::{self, TYPED_PREFIX};
use cf_project::{Case, Problem};
use std::io::{self, BufRead, IsTerminal};
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

pub const HELP: &str = "\
Type one of these, with a problem's name or letter after it if you do not mean the current one:
  Enter    judge again
  submit   hand the paste to the cph-submit extension, which submits it from your browser
  p        make a paste that is not ready all the same, or put a paste back on the clipboard
  m        several answers are right: show the outputs, and do not compare them
  v        show the whole input, output and stderr
  t        add a case: its input, a line with a dot, its answer if you know it, and a dot again
  s        run the stress test until it fails, or until the next save or line; the first s may
           only create the file for its generator and brute force
  s large  run the largest inputs against the limits
  brute    keep the solution as it is now, as the brute force for s
  ?        list these";

const RETRY_PAUSE: Duration = Duration::from_millis(200);
/// A pipe that sends more than this in a row is not meant for the round.
const MOST_UNKNOWN_LINES: u64 = 10;
/// A terminal drops the rest of a line that gets this long. Linux's take one byte more than Windows'.
const LONGEST_TERMINAL_LINE: usize = 4094;

pub enum TypedLine {
    Run(Task),
    AddCase,
    AllowSeveralAnswers,
    KeepAsBruteForce,
    Submit,
}

/// The request, and the problem that it names. A problem alone is judged again.
pub fn parse(line: &str) -> Option<(TypedLine, Option<&str>)> {
    let mut words = line.split_whitespace();
    let first: Option<&str> = words.next();
    let mut rest: Vec<&str> = words.collect();
    let is_large = |word: &&str| word.eq_ignore_ascii_case("large");
    let request: TypedLine = match first.unwrap_or_default().to_lowercase().as_str() {
        "p" => TypedLine::Run(Task::Force),
        "v" => TypedLine::Run(Task::Show),
        "s" if rest.iter().any(is_large) => {
            rest.retain(|word| !is_large(word));
            TypedLine::Run(Task::StressLarge)
        }
        "s" => TypedLine::Run(Task::Stress),
        "t" => TypedLine::AddCase,
        "m" => TypedLine::AllowSeveralAnswers,
        "brute" => TypedLine::KeepAsBruteForce,
        "submit" => TypedLine::Submit,
        "?" => return None,
        _ => return rest.is_empty().then_some((TypedLine::Run(Task::Judge), first)),
    };
    (rest.len() <= 1).then_some((request, rest.first().copied()))
}

/// Sends each line, and waits for the round to take it.
pub fn listen(events: Sender<Event>) {
    platform::let_background_reads_fail();
    let mut stdin = io::stdin().lock();
    loop {
        let mut bytes: Vec<u8> = Vec::new();
        if stdin.read_until(b'\n', &mut bytes).is_ok_and(|length| length > 0) {
            let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
            let (receipt, taken) = mpsc::channel::<u64>();
            let _ =
                events.send(Event::Line(line.trim_end_matches(['\r', '\n']).to_owned(), receipt));
            if taken.recv() == Ok(MOST_UNKNOWN_LINES) && !stdin.is_terminal() {
                return display::warn(
                    "ten unknown commands in a row; ignoring standard input from now on",
                );
            }
        } else if stdin.is_terminal() {
            // A terminal goes on after Ctrl-D, and a background job may come to the front.
            thread::sleep(RETRY_PAUSE);
        } else {
            return;
        }
    }
}

/// A case that is being typed.
pub struct TypedCase {
    pub problem: Problem,
    /// Then the case is an interactor's secret, and has no answer.
    is_secret: bool,
    /// The input, once its dot has come.
    input: Option<String>,
    text: String,
    has_cut_line: bool,
}

impl TypedCase {
    pub fn start(problem: Problem) -> Self {
        let is_secret: bool = samples::are_played(&problem);
        let what: &str = if is_secret { "the interactor's secret" } else { "the input" };
        say(format!("type {what} for {}, and then a line with a dot", problem.name));
        Self { problem, is_secret, input: None, text: String::new(), has_cut_line: false }
    }

    /// Tells whether that was the last line.
    pub fn push(&mut self, line: &str) -> bool {
        if line.trim() != "." {
            self.has_cut_line |= line.len() >= LONGEST_TERMINAL_LINE && io::stdin().is_terminal();
            self.text += line;
            self.text.push('\n');
            return false;
        } else if self.input.is_some() {
            return true;
        }
        self.input = Some(std::mem::take(&mut self.text));
        if !self.is_secret {
            say("type the answer if you know it, and then a line with a dot");
        }
        self.is_secret
    }

    pub fn save(self, root: &Path) -> Result<()> {
        let (problem, input) = (&self.problem, self.input.unwrap_or_default());
        let answer: Option<String> = Some(self.text).filter(|text| !text.trim().is_empty());
        ensure!(!input.is_empty() || answer.is_some(), "nothing was typed, so no case is added");
        ensure!(
            !self.has_cut_line,
            "the terminal has cut a long line short, so no case is added; put it in a file in {}",
            display::relative(&problem.samples, root)
        );
        let case = if self.is_secret { Case::Secret(input) } else { Case::Batch { input, answer } };
        if let Some(sample) = samples::find(problem, &case) {
            say(format!("{} holds that case already", sample.name));
            return Ok(());
        }
        let files = samples::save(problem, TYPED_PREFIX, &case)?;
        let names = files.iter().map(|file| display::relative(file, root).to_string());
        say(format!("saved as {}", names.collect::<Vec<String>>().join(" and ")));
        Ok(())
    }
}
