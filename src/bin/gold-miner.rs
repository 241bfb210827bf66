//! # Gold Miner
//!
//! <https://codeforces.com/gym/102697/problem/146>
//!
//! An n × n grid holds gold (`X`) and empty cells (`.`). Write in each empty cell its Manhattan
//! distance to the nearest gold, if that is at most 9.
//!
//! **Idea.** Run a breadth-first search from all the gold at once, for nine layers. Nothing blocks
//! the way, so a shortest path may go straight up or down first, and then along the row. Each row
//! can therefore run its own search, which the gold `d` rows away joins at layer `d`. With the row
//! as a bitset, a layer is two shifts and a few ORs for every 64 cells.
//!
//! **Why it is right.** A cell is within `d` steps of gold exactly when it or a neighbour in its row
//! is within `d − 1` steps, or there is gold `d` rows straight above or below it.
//!
//! **Cost.** O(n²) time and n² bits of memory. Checked against a brute force.

use cf_solutions::{BitGrid, Input, Number};
use itertools::{chain, izip};
use proconio::input;
use std::io::{self, BufWriter, Write};

const MAX_DISTANCE: usize = 9;

/// One bit for each cell of a row.
type Cells = Vec<u64>;

fn main() -> io::Result<()> {
    let mut input = Input::stdin();
    input! {
        from &mut input,
        n: with Number("a size", 1..=10_000),
        gold: with BitGrid(n, ".X"),
    }

    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for row in 0..n {
        out.write_all(&draw(&search(&gold, row))[..n])?;
        out.write_all(b"\n")?;
    }
    out.flush()?;
    input.warn_if_unread();
    Ok(())
}

/// Layer `d` holds the cells of `row` that are at most `d` steps from gold.
fn search(gold: &[Cells], row: usize) -> Vec<Cells> {
    let mut layers = vec![gold[row].clone()];
    for distance in 1..=MAX_DISTANCE {
        let mut reached = step_sideways(&layers[distance - 1]);
        let above = row.checked_sub(distance).map(|r| &gold[r]);
        let below = gold.get(row + distance);
        for sources in chain!(above, below) {
            izip!(&mut reached, sources).for_each(|(word, source)| *word |= source);
        }
        layers.push(reached);
    }
    layers
}

/// Adds each cell's left and right neighbours.
fn step_sideways(cells: &[u64]) -> Cells {
    let padded = [&[0], cells, &[0]].concat();
    izip!(&padded, cells, &padded[2..])
        .map(|(before, word, after)| before >> 63 | word << 1 | word | word >> 1 | after << 63)
        .collect()
}

/// A cell's distance is the number of layers that miss it. Counts them for eight cells at a time.
fn draw(layers: &[Cells]) -> Vec<u8> {
    let mut distances = vec![0; 64 * layers[0].len()];
    for layer in layers {
        for (cells, reached) in izip!(distances.chunks_exact_mut(64), layer) {
            for (eight, missed) in izip!(cells.chunks_exact_mut(8), (!reached).to_le_bytes()) {
                izip!(eight, bits(missed)).for_each(|(distance, bit)| *distance += bit);
            }
        }
    }
    distances.into_iter().map(symbol).collect()
}

fn symbol(distance: u8) -> u8 {
    match usize::from(distance) {
        0 => b'X',
        1..=MAX_DISTANCE => b'0' + distance,
        _ => b'.',
    }
}

/// The bits of a byte, lowest first, from a table built at compile time.
fn bits(byte: u8) -> [u8; 8] {
    const TABLE: [u64; 256] = {
        let mut table = [0; 256];
        let mut i = 1;
        while i < 256 {
            table[i] = table[i / 2] << 8 | (i % 2) as u64;
            i += 1;
        }
        table
    };
    TABLE[usize::from(byte)].to_le_bytes()
}
