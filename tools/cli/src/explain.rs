//! What a case showed, in words that lead to the bug.

use crate::display::{self, say};
use anyhow::{Error, Result};
use cf_judge::{BYTES_KEPT, CaseResult, titled};
use cf_project::text::{clip, visible};
use cf_project::{Case, Fault, Problem, Verdict};

const SHORT_INPUT_LINES: usize = 20;
const SHORT_INPUT_BYTES: usize = 1000;
pub const NO_OVERFLOW_CHECKS: &str = "not checked for overflow, since the checks exceed a limit";

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// A failure with a short input, and debug output.
    Brief,
    /// Also the output, beside the sample's if it has one.
    Output,
    All,
}

/// Shows why a solution or one of its roles does not compile. Any other error is passed on.
pub fn build_failure(problem: &Problem, error: Error) -> Result<Verdict> {
    let fault: Fault = error.downcast()?;
    say(format!("{}  {}", problem.name, display::verdict(fault.verdict)));
    display::say_indented(&fault.reason);
    Ok(fault.verdict)
}

/// The verdict, time and memory, and what an outside program says of a pass.
pub fn headline(result: &CaseResult) -> String {
    let (label, width) = match result.verdict() {
        _ if result.is_unchecked => ("ran".to_owned(), 3),
        verdict => (display::verdict(verdict), verdict.to_string().len()),
    };
    let last_words = result.message.lines().rfind(|line| !line.trim().is_empty());
    let message = result.points.as_deref().or(last_words).filter(|_| result.passed());
    let message: Option<String> = message.map(|line| format!("  {}", clip(line)));
    let (gap, usage) = (" ".repeat(5 - width), display::usage(result.usage));
    format!("{label}{gap}{usage}{}", message.unwrap_or_default())
}

/// The lines under the headline. A clean pass has none.
pub fn details(case: &Case, result: &CaseResult, detail: Detail) -> String {
    let input_title: &str = if matches!(case, Case::Secret(_)) { "secret" } else { "input" };
    let output = String::from_utf8_lossy(&result.output);
    let mut text: String = result.reason().to_owned();
    if detail == Detail::All {
        text += &titled(input_title, &whole(case.text()));
        text += &titled("output", &whole(&output));
        text += &titled("expected output", &whole(case.answer().unwrap_or_default()));
        text += &titled("stderr", &whole(&result.stderr));
        text += &titled("transcript", &whole(&result.transcript));
        text += &titled("message", &whole(&result.message));
        text.extend(result.diff.iter().map(|(title, diff)| titled(title, diff)));
        return text.trim_start().to_owned();
    }
    if !result.passed() {
        text += &titled(input_title, &short(case.text()));
    }
    match case.answer() {
        _ if detail == Detail::Brief => {}
        None => text += &titled("output", &whole(&output)),
        Some(answer) => {
            let is_empty: bool = output.trim().is_empty();
            text += &titled("output", &display::case(if is_empty { "(nothing)" } else { &output }));
            text += &titled("the sample's output", &display::case(answer));
        }
    }
    (text + &result.excerpts()).trim_start().to_owned()
}

fn short(input: &str) -> String {
    let lines: usize = input.lines().count();
    if lines <= SHORT_INPUT_LINES && input.len() <= SHORT_INPUT_BYTES {
        return whole(input);
    }
    format!("({}, {} bytes; -v shows it)", display::count(lines as u64, "line"), input.len())
}

fn whole(text: &str) -> String {
    let end: usize =
        (0..=BYTES_KEPT.min(text.len())).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    let mut lines: Vec<String> = text[..end].lines().map(visible).collect();
    if end < text.len() {
        lines.push(format!("... (cut at {} MB, of {} bytes)", BYTES_KEPT >> 20, text.len()));
    }
    lines.join("\n")
}
