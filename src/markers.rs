//! Values for `input! { name: with Marker(..) }` that check what they read.

use crate::bits;
use crate::input::{reject, LINE_GOES_ON, LINE_NUMBER};
use proconio::source::{RuntimeReadable, Source};
use std::io::BufRead;

/// A whole number in a range, with its name for the error message: `Number("a size", 1..=100)`.
pub struct Number(pub &'static str, pub std::ops::RangeInclusive<usize>);

impl RuntimeReadable for Number {
    type Output = usize;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> usize {
        let Number(name, range) = self;
        let expected = || format!("{name} from {} to {}", range.start(), range.end());
        let word = next_word(source, expected);
        let number = word.parse().ok().filter(|n| range.contains(n));
        number.unwrap_or_else(|| reject_word(word, expected()))
    }
}

/// One of some words, in any letter case. Gives the word as it is spelled in the list.
pub struct OneOf(pub &'static [&'static str]);

impl RuntimeReadable for OneOf {
    type Output = &'static str;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> &'static str {
        let expected = || self.0.join(" or ");
        let word = next_word(source, expected);
        let choice = self.0.iter().find(|choice| choice.eq_ignore_ascii_case(word));
        choice.unwrap_or_else(|| reject_word(word, expected()))
    }
}

/// A square grid of a given size, one row per line, with its symbols for 0 and 1: `BitGrid(n, ".X")`.
/// Cell `(r, c)` becomes bit `c % 64` of `grid[r][c / 64]`, which is how [`bits`] takes a row.
pub struct BitGrid(pub usize, pub &'static str);

impl RuntimeReadable for BitGrid {
    type Output = Vec<Vec<u64>>;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Vec<Vec<u64>> {
        let BitGrid(size, symbols) = self;
        let &[zero, one] = symbols.to_ascii_uppercase().as_bytes() else {
            panic!("BitGrid takes two ASCII symbols");
        };
        let is = |symbol: u8, cell: u8| (cell == symbol) | (cell == symbol.to_ascii_lowercase());
        let is_cell = |cell: u8| is(zero, cell) | is(one, cell);
        let read_row = |number: usize| {
            let mut row = next_word(source, || format!("row {number} of {size}")).to_owned();
            while LINE_GOES_ON.get() {
                row += source.next_token_unwrap();
            }
            if !row.bytes().fold(true, |valid, cell| valid & is_cell(cell)) {
                let found = row.chars().find(|&c| !c.is_ascii() || !is_cell(c as u8)).unwrap();
                reject(format!(
                    "expected {:?} or {:?}, found {found:?}",
                    zero as char, one as char
                ));
            }
            if row.len() != size {
                reject(format!("expected {size} cells, found {}", row.len()));
            }
            bits::pack(row.as_bytes(), |cell| is(one, cell))
        };
        (1..=size).map(read_row).collect()
    }
}

fn next_word<R: BufRead>(source: &mut impl Source<R>, expected: impl Fn() -> String) -> &str {
    // Only an `Input` sets these again. Any other source's place is not known.
    LINE_NUMBER.set(None);
    LINE_GOES_ON.set(false);
    if source.is_empty() {
        reject(format!("expected {}, found the end of input", expected()));
    }
    source.next_token_unwrap()
}

fn reject_word(word: &str, expected: String) -> ! {
    let start: String = word.chars().take(24).collect();
    let more = if start.len() < word.len() { "..." } else { "" };
    reject(format!("expected {expected}, found {start:?}{more}"))
}
