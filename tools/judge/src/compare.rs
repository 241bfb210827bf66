//! Compares output with the answer, token by token.

use crate::text::clip;
use similar::TextDiff;

pub struct Mismatch {
    pub reason: String,
    pub diff: String,
}

pub fn compare(answer: &str, output: &str, tolerance: Option<f64>) -> Result<(), Mismatch> {
    let (mut expected, mut found) = (words(answer), words(output));
    let (mut in_answer, mut in_output) = (Word::default(), Word::default());
    loop {
        let (want, got) = (expected.next(), found.next());
        // A text that has ended is shown at its last word.
        (in_answer, in_output) = (want.unwrap_or(in_answer), got.unwrap_or(in_output));
        let (at, reason) = match (want, got) {
            (None, None) => return Ok(()),
            (Some(want), Some(got)) if same(want.text, got.text, tolerance) => continue,
            (Some(want), Some(got)) => (got, differ(want.text, got.text)),
            (Some(want), None) => {
                (want, format!("expected `{}`, found the end of the output", clip(want.text)))
            }
            (None, Some(got)) => {
                (got, format!("expected the end of the output, found `{}`", clip(got.text)))
            }
        };
        let place = if at.number > 1 { format!(", word {}", at.number) } else { String::new() };
        let diff = short_diff(&around(answer, in_answer), &around(output, in_output));
        return Err(Mismatch { reason: format!("line {}{place}: {reason}", at.line), diff });
    }
}

/// Lines, and words within a line, are counted from 1.
#[derive(Clone, Copy, Default)]
struct Word<'a> {
    text: &'a str,
    line: usize,
    number: usize,
}

fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    (1..).zip(text.lines()).flat_map(|(line, text)| {
        (1..).zip(text.split_whitespace()).map(move |(number, text)| Word { text, line, number })
    })
}

fn same(want: &str, got: &str, tolerance: Option<f64>) -> bool {
    let number = |token: &str| token.parse().ok().filter(|value: &f64| value.is_finite());
    want == got
        || match (tolerance, number(want), number(got)) {
            // The slack keeps an error of exactly the tolerance from being lost to rounding.
            (Some(limit), Some(want), Some(got)) => {
                (want - got).abs() <= limit * want.abs().max(1.0) * (1.0 + 1e-9)
            }
            _ => false,
        }
}

/// Quotes two tokens. Long ones are quoted from where they part.
fn differ(want: &str, got: &str) -> String {
    let shared = want.chars().zip(got.chars()).take_while(|(a, b)| a == b).count();
    if want.len().max(got.len()) <= 40 {
        return format!("expected `{}`, found `{}`", clip(want), clip(got));
    }
    let rest = |token: &str| clip(&token.chars().skip(shared).take(20).collect::<String>());
    format!(
        "from character {} of a word, expected `{}`, found `{}`",
        shared + 1,
        rest(want),
        rest(got)
    )
}

/// The lines near a word. Its own line, if long, starts shortly before it.
fn around(text: &str, word: Word) -> String {
    const LONG_LINE: usize = 100;
    const WORDS_BEFORE: usize = 3;
    let show = |(number, line): (usize, &str)| match word.number.saturating_sub(WORDS_BEFORE + 1) {
        skipped @ 1.. if number == word.line && line.len() > LONG_LINE => {
            let near: Vec<&str> = line.split_whitespace().skip(skipped).take(LONG_LINE).collect();
            format!("... {}\n", near.join(" "))
        }
        _ => format!("{}\n", line.trim()),
    };
    let lines = (1..).zip(text.trim_end().lines());
    lines.skip(word.line.saturating_sub(3)).take(word.line.min(3) + 2).map(show).collect()
}

fn short_diff(answer: &str, output: &str) -> String {
    TextDiff::from_lines(answer, output)
        .iter_all_changes()
        .map(|change| format!("{} {}\n", change.tag(), clip(change.value().trim_end())))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::compare;

    fn reason(answer: &str, output: &str, tolerance: Option<f64>) -> Option<String> {
        compare(answer, output, tolerance).err().map(|mismatch| mismatch.reason)
    }

    #[test]
    fn layout_does_not_count_but_case_does() {
        assert_eq!(reason("1 2\n3\n", " 1\r\n2  3", None), None);
        assert_eq!(reason("YES", "yes", None).unwrap(), "line 1: expected `YES`, found `yes`");
    }

    #[test]
    fn missing_and_extra_output_are_named() {
        assert_eq!(
            reason("1\n2\n", "1\n", None).unwrap(),
            "line 2: expected `2`, found the end of the output"
        );
        assert_eq!(
            reason("1\n", "1\n2\n", None).unwrap(),
            "line 2: expected the end of the output, found `2`"
        );
    }

    #[test]
    fn tolerance_is_absolute_or_relative() {
        for (want, got) in
            [("0", "0.000001"), ("1000000", "1000000.9"), ("0.5", "0.500001"), ("ok", "ok")]
        {
            assert_eq!(reason(want, got, Some(1e-6)), None, "{want} {got}");
        }
        for (want, got) in
            [("0", "0.000002"), ("1", "NaN"), ("nan", "1"), ("inf", "1"), ("1", "inf")]
        {
            assert!(reason(want, got, Some(1e-6)).is_some(), "{want} {got}");
        }
        assert!(reason("1.0", "1", None).is_some());
    }

    #[test]
    fn the_diff_stays_near_the_first_difference() {
        let answer: String = (1..=100).map(|n| format!("{n}\n")).collect();
        let mismatch = compare(&answer, &answer.replace("50", "x"), None).err().unwrap();
        assert_eq!(mismatch.diff, "  48\n  49\n- 50\n+ x\n  51\n  52\n");
    }

    #[test]
    fn a_long_line_is_shown_from_near_the_difference() {
        let answer: String = (1..=5000).map(|n| format!("{n} ")).collect();
        let mismatch = compare(&answer, &answer.replace("4998", "x"), None).err().unwrap();
        assert_eq!(mismatch.reason, "line 1, word 4998: expected `4998`, found `x`");
        assert_eq!(
            mismatch.diff,
            "- ... 4995 4996 4997 4998 4999 5000\n+ ... 4995 4996 4997 x 4999 5000\n"
        );
    }

    #[test]
    fn a_long_word_is_quoted_from_where_it_differs() {
        let start = "é".repeat(500);
        assert_eq!(
            reason(&format!("{start}1"), &format!("{start}2"), None).unwrap(),
            "line 1: from character 501 of a word, expected `1`, found `2`"
        );
    }
}
