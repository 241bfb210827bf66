//! Compares output with the answer, word by word.

mod diff;
mod hint;

use crate::CaseResult;
use cf_project::text::{clip, with_lf};
use cf_project::{Config, Fault, Tolerance, Verdict};

/// An answer with fewer decimals is taken as exact, and not as rounded.
const ROUNDED_DECIMALS: usize = 4;

fn same(want: &str, got: &str, config: &Config) -> bool {
    want == got
        || (config.ignore_case && want.to_lowercase() == got.to_lowercase())
        || config.tolerance.is_some_and(|tolerance| is_near(want, got, tolerance))
}

/// Under `exact-lines` every space parts two words, so that one more makes an empty word.
fn same_line(want: &str, got: &str, config: &Config) -> bool {
    let (want, got) = (want.split(' '), got.split(' '));
    want.clone().count() == got.clone().count()
        && want.zip(got).all(|(want, got)| same(want, got, config))
}

/// Two whole numbers are never near, and a word with leading zeros is no number.
fn is_near(want: &str, got: &str, tolerance: Tolerance) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned: [&str; 2] = [want, got].map(|word| word.trim_start_matches(['-', '+']));
    let is_padded = |word: &str| matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let number = |word: &str| word.parse().ok().filter(|value: &f64| value.is_finite());
    let Some((answer, found)) = number(want).zip(number(got)) else { return false };
    let error: f64 = match (tolerance, want.split_once('.')) {
        (Tolerance::Within(error), _) => error * answer.abs().max(1.0),
        (_, Some((_, decimals))) if decimals.len() >= ROUNDED_DECIMALS && is_digits(decimals) => {
            (0.5 / 10_f64.powi(decimals.len() as i32)).max(1e-6 * answer.abs().max(1.0))
        }
        _ => 1e-6 * answer.abs().max(1.0),
    };
    // The slack keeps an error of exactly the tolerance from being lost to rounding.
    (answer - found).abs() <= error * (1.0 + 1e-9)
        && !unsigned.into_iter().all(is_digits)
        && !unsigned.into_iter().any(is_padded)
}

pub fn compare(answer: &str, output: &str, config: &Config) -> CaseResult {
    let output: &str = &with_lf(output);
    let Some(Mismatch { places, words: [want, got] }) = mismatch(answer, output, config) else {
        return CaseResult::default();
    };
    let at: Position = if got.is_some() { places[1] } else { places[0] };
    let word = if at.word > 1 { format!(", word {}", at.word) } else { String::new() };
    let reason = format!("line {}{word}: {}", at.line, differ(want, got));
    let setting: Option<String> = hint::setting(answer, output, config);
    CaseResult {
        diff: Some(diff::diff([answer, output], places, config)),
        is_hint_general: setting.is_none(),
        hint: setting.or_else(|| hint::several_answers([want?, got?])),
        ..Fault::new(Verdict::WrongAnswer, reason).into()
    }
}

struct Mismatch<'a> {
    /// Where it is in the answer and in the output.
    places: [Position; 2],
    /// What each text has there, unless it has ended.
    words: [Option<&'a str>; 2],
}

/// Lines, and words within a line, are counted from 1.
#[derive(Clone, Copy, Default)]
struct Position {
    line: usize,
    word: usize,
}

fn mismatch<'a>(answer: &'a str, output: &'a str, config: &Config) -> Option<Mismatch<'a>> {
    if config.exact_lines {
        mismatch_in(lines(answer), lines(output), |want, got| same_line(want, got, config))
    } else {
        mismatch_in(words(answer), words(output), |want, got| same(want, got, config))
    }
}

fn mismatch_in<'a>(
    mut expected: impl Iterator<Item = (Position, &'a str)>,
    mut found: impl Iterator<Item = (Position, &'a str)>,
    is_same: impl Fn(&str, &str) -> bool,
) -> Option<Mismatch<'a>> {
    let mut places: [Position; 2] = Default::default();
    loop {
        let (want, got) = (expected.next(), found.next());
        // A text that has ended is shown at its last word.
        places = [want.map_or(places[0], |(at, _)| at), got.map_or(places[1], |(at, _)| at)];
        match (want, got) {
            (None, None) => return None,
            (Some((_, want)), Some((_, got))) if is_same(want, got) => continue,
            _ => return Some(Mismatch { places, words: [want, got].map(|next| Some(next?.1)) }),
        }
    }
}

fn lines(text: &str) -> impl Iterator<Item = (Position, &str)> {
    (1..)
        .zip(text.trim_end().lines())
        .map(|(line, text)| (Position { line, word: 0 }, text.trim_end()))
}

fn words(text: &str) -> impl Iterator<Item = (Position, &str)> {
    lines(text).flat_map(|(Position { line, .. }, text)| {
        (1..).zip(text.split_whitespace()).map(move |(word, text)| (Position { line, word }, text))
    })
}

/// Quotes two tokens. Long ones are quoted from where they part.
fn differ(want: Option<&str>, got: Option<&str>) -> String {
    let long = want.zip(got).filter(|(want, got)| want.len().max(got.len()) > 40);
    let Some((want, got)) = long else {
        let quoted = |token: &str| format!("`{}`", show(token));
        let [want, got] = [want, got].map(|t| t.map_or("the end of the output".into(), quoted));
        return format!("expected {want}, found {got}");
    };
    let shared = want.chars().zip(got.chars()).take_while(|(a, b)| a == b).count();
    let rest = |token: &str| show(&token.chars().skip(shared).take(20).collect::<String>());
    let unit: &str = if want.contains(' ') { "line" } else { "word" };
    let (start, want, got) = (shared + 1, rest(want), rest(got));
    format!("from character {start} of a {unit}, expected `{want}`, found `{got}`")
}

fn show(text: &str) -> String {
    clip(text).replace('\t', "\\t")
}

#[cfg(test)]
mod tests {
    use super::{Config, Tolerance, compare};

    fn reason_by(config: &Config, answer: &str, output: &str) -> Option<String> {
        compare(answer, output, config).fault.map(|fault| fault.reason)
    }

    fn reason(answer: &str, output: &str, tolerance: Option<f64>) -> Option<String> {
        let config = Config { tolerance: tolerance.map(Tolerance::Within), ..Config::default() };
        reason_by(&config, answer, output)
    }

    fn diff(answer: &str, output: &str) -> String {
        compare(answer, output, &Config::default()).diff.unwrap().1
    }

    #[test]
    fn one_wrong_line_is_not_shown_as_a_shift() {
        assert_eq!(diff("YES\nNO\nYES\n", "YES\nYES\nYES\n"), "  YES\n- NO\n+ YES\n  YES\n");
        assert_eq!(diff("NO\nYES\nNO\n", "YES\nYES\nNO\n"), "- NO\n+ YES\n  YES\n  NO\n");
        assert_eq!(diff("1\n2\n", ""), "- 1\n- 2\n");
        assert_eq!(diff("1\n2\n3\n", "1\n2\n"), "  1\n  2\n- 3\n");
        assert_eq!(diff("1\n2\n", "1\n2\n3\n"), "  1\n  2\n+ 3\n");
    }

    #[test]
    fn what_cannot_be_seen_is_spelled_out() {
        assert_eq!(diff("3", "3\u{200B}"), "- 3\n+ 3\\u{200b}\n");
        assert_eq!(diff("3", "\u{FEFF}3\0"), "- 3\n+ \\u{feff}3\\0\n");
    }

    #[test]
    fn exact_lines_count_all_spacing_but_that_at_the_ends() {
        let config = Config { exact_lines: true, ..Config::default() };
        let reason = |output| reason_by(&config, " *\n\n* *\n", output);
        assert_eq!(reason(" * \r\n\t\r\n* *\r\n\r\n"), None);
        assert_eq!(reason("*\n\n* *").unwrap(), "line 1: expected ` *`, found `*`");
        assert_eq!(reason("\t*\n\n* *").unwrap(), "line 1: expected ` *`, found `\\t*`");
        assert_eq!(reason(" *\n* *").unwrap(), "line 2: expected ``, found `* *`");
        assert_eq!(reason(" *\n\n*  *").unwrap(), "line 3: expected `* *`, found `*  *`");
    }

    #[test]
    fn a_hint_names_only_settings_that_would_pass() {
        for (answer, output, hint) in [
            ("YES", "Yes", "with `ignore-case = true` in"),
            ("0.5", "0.50", "with `tolerance = 1e-6` in"),
            ("0.33333", "0.333", "with `tolerance = 1e-3` in"),
            ("YES 1", "yes 1.0", "with `ignore-case = true` and `tolerance = 1e-6` in"),
            ("YES 1", "YES 2", "type `m`"),
            ("1000000000", "1000000001", "type `m`"),
        ] {
            let found = compare(answer, output, &Config::default()).hint.unwrap();
            assert!(found.contains(hint), "{found}");
        }
        let config = Config { ignore_case: true, ..Config::default() };
        assert_eq!(reason_by(&config, "YES Да", "yes да"), None);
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
        assert_eq!(
            diff(&answer, &answer.replace("50", "x")),
            "  48\n  49\n- 50\n+ x\n  51\n  52\n... (cut: the answer ends at line 100, the output at 100)\n"
        );
    }

    #[test]
    fn a_long_line_is_shown_from_near_the_difference() {
        let answer: String = (1..=5000).map(|n| format!("{n} ")).collect();
        let output = answer.replace("4998", "x");
        assert_eq!(
            reason(&answer, &output, None).unwrap(),
            "line 1, word 4998: expected `4998`, found `x`"
        );
        assert_eq!(
            diff(&answer, &output),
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
