//> 3 4
//> S.#.
//> .##.
//> ...G
use itertools::iproduct;
use proconio::{input, marker::Bytes};
use std::collections::VecDeque;

fn main() {
    input! { (h, w): (usize, usize), mut s: [Bytes; h] }
    let start = iproduct!(0..h, 0..w).find(|&(i, j)| s[i][j] == b'S').unwrap();
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some(((i, j), d)) = queue.pop_front() {
        match s.get_mut(i).and_then(|row| row.get_mut(j)) {
            Some(b'G') => return println!("{d}"),
            None | Some(b'#') => continue,
            Some(cell) => *cell = b'#',
        }
        for (di, dj) in [(0, 1), (1, 0), (0, !0), (!0, 0)] {
            queue.push_back(((i.wrapping_add(di), j.wrapping_add(dj)), d + 1));
        }
    }
}
