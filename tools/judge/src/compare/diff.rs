//! Expected against found, near a mismatch.

use super::{Position, lines, mismatch, show};
use cf_project::Config;

const CONTEXT_LINES: usize = 2;

/// Sets each line near the mismatch against the line in the same place, never against a like one.
pub fn diff(texts: [&str; 2], places: [Position; 2], config: &Config) -> (String, String) {
    // The texts are lined up at the mismatch. One that ends just before it is lined up by its end.
    let [ends, at] = [texts.map(|text| lines(text).count()), places.map(|place| place.line)];
    let last: usize = at[0].max(at[1]);
    let has_ended: bool = (0..2).any(|side| ends[side] == at[side] && ends[side] + 1 == last);
    let places: [Position; 2] =
        if has_ended { places.map(|p| Position { line: last, ..p }) } else { places };
    let before: usize = CONTEXT_LINES.min(places[0].line.min(places[1].line).saturating_sub(1));
    let [expected, found] = [0, 1].map(|side| {
        let place: Position = places[side];
        let near = lines(texts[side]).skip(place.line.saturating_sub(before + 1));
        let shown = near.take(before + 1 + CONTEXT_LINES).map(|(at, line)| {
            (line, if at.line == place.line { from_near(line, place.word) } else { show(line) })
        });
        shown.collect::<Vec<(&str, String)>>()
    });
    let row = |index: usize| match (expected.get(index), found.get(index)) {
        (Some((want, _)), Some((got, shown))) if mismatch(want, got, config).is_none() => {
            format!("  {shown}\n")
        }
        (want, got) => {
            let sides = [('-', want), ('+', got)].into_iter();
            sides.filter_map(|(sign, line)| Some(format!("{sign} {}\n", line?.1))).collect()
        }
    };
    let first: usize = places[1].line.max(1) - before;
    let start = if first > 1 { format!(", from line {first}") } else { String::new() };
    let mut rows: String = (0..expected.len().max(found.len())).map(row).collect();
    if (0..2).any(|side| places[side].line + CONTEXT_LINES < ends[side]) {
        rows +=
            &format!("... (cut: the answer ends at line {}, the output at {})\n", ends[0], ends[1]);
    }
    (format!("diff (- expected, + found){start}"), rows)
}

/// A long line starts shortly before the word.
fn from_near(line: &str, word: usize) -> String {
    const LONG_LINE: usize = 100;
    const WORDS_BEFORE: usize = 3;
    match word.saturating_sub(WORDS_BEFORE + 1) {
        skipped @ 1.. if line.len() > LONG_LINE => {
            let near: Vec<&str> = line.split_whitespace().skip(skipped).take(LONG_LINE).collect();
            show(&format!("... {}", near.join(" ")))
        }
        _ => show(line),
    }
}
