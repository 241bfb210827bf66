//! Values for `input! { name: with Marker(..) }` that check what they read.

use crate::words::{at_line_end, reject};
use proconio::source::{RuntimeReadable, Source};
use std::fmt::Display;
use std::io::BufRead;
use std::ops::RangeInclusive;

/// A whole number in a range, with its name for the error message: `Number("a size", 1..=100)`.
pub struct Number(pub &'static str, pub RangeInclusive<usize>);

impl RuntimeReadable for Number {
    type Output = usize;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> usize {
        let Number(name, range) = self;
        let expected = format!("{name} from {} to {}", range.start(), range.end());
        read_word(source, expected, |word| word.parse().ok().filter(|n| range.contains(n)))
    }
}

/// One of some words, in any letter case. Gives the word as it is spelled in the list.
pub struct OneOf(pub &'static [&'static str]);

impl RuntimeReadable for OneOf {
    type Output = &'static str;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> &'static str {
        read_word(source, self.0.join(" or "), |word| {
            self.0.iter().copied().find(|choice| choice.eq_ignore_ascii_case(word))
        })
    }
}

/// A square grid of a given size, one row per line, with its symbols for 0 and 1: `BitGrid(n, ".X")`.
/// Cell `(r, c)` becomes bit `c % 64` of `grid[r][c / 64]`.
pub struct BitGrid(pub usize, pub &'static str);

impl RuntimeReadable for BitGrid {
    type Output = Vec<Vec<u64>>;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Vec<Vec<u64>> {
        let BitGrid(size, symbols) = self;
        let &[zero, one] = symbols.to_ascii_uppercase().as_bytes() else {
            panic!("BitGrid takes two ASCII symbols");
        };
        let is_cell =
            |byte: u8| (byte.to_ascii_uppercase() == zero) | (byte.to_ascii_uppercase() == one);
        let read_row = |number: usize| {
            if source.is_empty() {
                reject(format!("expected row {number} of {size}, found the end of input"));
            }
            let mut row = source.next_token_unwrap().to_owned();
            while !at_line_end() {
                row += source.next_token_unwrap();
            }
            if !row.bytes().fold(true, |valid, byte| valid & is_cell(byte)) {
                let foreign = row.chars().find(|&c| !c.is_ascii() || !is_cell(c as u8));
                let (zero, one, foreign) = (zero as char, one as char, foreign.unwrap_or_default());
                reject(format!("expected {zero:?} or {one:?}, found {foreign:?}"));
            }
            if row.len() != size {
                reject(format!("expected {size} cells, found {}", row.len()));
            }
            row.as_bytes().chunks(64).map(|cells| pack(cells, one)).collect()
        };
        (1..=size).map(read_row).collect()
    }
}

/// Sets a bit for each of up to 64 cells that is `one`.
fn pack(cells: &[u8], one: u8) -> u64 {
    let mut flags = [0; 64];
    for (flag, cell) in flags.iter_mut().zip(cells) {
        *flag = u8::from(cell.to_ascii_uppercase() == one);
    }
    flags.chunks_exact(8).rev().fold(0, |bits, eight| {
        // The product gathers the lowest bits of all eight bytes in its top byte.
        let eight = u64::from_le_bytes(std::array::from_fn(|i| eight[i]));
        bits << 8 | eight.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

fn read_word<R: BufRead, T>(
    source: &mut impl Source<R>,
    expected: impl Display,
    parse: impl Fn(&str) -> Option<T>,
) -> T {
    if source.is_empty() {
        reject(format!("expected {expected}, found the end of input"));
    }
    let word = source.next_token_unwrap();
    parse(word).unwrap_or_else(|| {
        let start: String = word.chars().take(24).collect();
        let more = if start.len() < word.len() { "..." } else { "" };
        reject(format!("expected {expected}, found {start:?}{more}"))
    })
}
