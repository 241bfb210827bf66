//! What a case showed, in words that lead to the bug.

use crate::display::{self, say};
use cf_judge::text::{clip, visible};
use cf_judge::{BYTES_KEPT, Case, CaseResult, Fault, Problem, Verdict};

const SHORT_INPUT_LINES: usize = 20;
const SHORT_INPUT_BYTES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// A failure with a short input, and debug output.
    Brief,
    /// Also the whole output.
    Output,
    All,
}

/// Shows why a solution or one of its roles could not be built.
pub fn build_failure(problem: &Problem, fault: &Fault) -> Verdict {
    say(format!("{}  {}", problem.name, display::verdict(fault.verdict)));
    display::say_indented(&fault.reason);
    fault.verdict
}

/// The verdict, time and memory, and what an outside program says of a pass.
pub fn headline(findings: &CaseResult) -> String {
    let (label, width) = match findings.verdict() {
        _ if findings.is_unchecked => ("ran".to_owned(), 3),
        verdict => (display::verdict(verdict), verdict.to_string().len()),
    };
    let last_words = findings.message.lines().rfind(|line| !line.trim().is_empty());
    let message = last_words.filter(|_| findings.passed()).map(|line| format!("  {}", clip(line)));
    let (gap, usage) = (" ".repeat(5 - width), display::usage(findings.usage));
    format!("{label}{gap}{usage}{}", message.unwrap_or_default())
}

/// The lines under the headline. A clean pass has none.
pub fn details(case: &Case, findings: &CaseResult, detail: Detail) -> String {
    let input_title: &str = if matches!(case, Case::Secret(_)) { "secret" } else { "input" };
    let output = || whole(&String::from_utf8_lossy(&findings.output));
    let mut report = findings.report();
    let mut parts: Vec<(&str, String)> = Vec::new();
    if detail == Detail::All {
        report.excerpts = findings.diff.iter().cloned().collect();
        parts.push((input_title, whole(case.text())));
        parts.push(("output", output()));
        parts.push(("expected output", whole(case.answer().unwrap_or_default())));
        parts.push(("stderr", whole(&findings.stderr)));
        parts.push(("transcript", whole(&findings.transcript)));
        parts.push(("message", whole(&findings.message)));
    } else {
        parts.extend((!findings.passed()).then(|| (input_title, short(case.text()))));
        parts.extend((detail == Detail::Output).then(|| ("output", output())));
        parts.extend(findings.passed().then(|| ("end of stderr", findings.end_of_stderr())));
    }
    let parts = parts.into_iter().filter(|(_, text)| !text.is_empty());
    report.excerpts.splice(..0, parts.map(|(title, text)| (title.to_owned(), text)));
    report.explanation().trim_start().to_owned()
}

/// What the checked build found, which changes no verdict: an overflow, or the own line of a panic.
pub fn overflow_note(findings: &CaseResult) -> Option<String> {
    let panic = findings.panic_line.as_ref().map(|line| format!("the panic came from {line}"));
    findings.overflow.clone().or(panic).map(display::note)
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
