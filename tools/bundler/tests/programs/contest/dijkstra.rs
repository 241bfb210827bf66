//> 4 4
//> 1 2 5
//> 1 3 1
//> 3 2 1
//> 2 4 7
use proconio::{derive_readable, fastout, input, marker::Usize1};
use std::{cmp::Reverse, collections::BinaryHeap};

#[derive_readable]
#[derive(Clone, Copy, Debug)]
struct Edge {
    from: Usize1,
    /// Counted from 0 once it is read.
    to: Usize1,
    cost: u64,
}

#[fastout]
fn main() {
    input! { n: usize, edges: [Edge] }
    let mut best = vec![None; n];
    let mut heap = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((d, v))) = heap.pop() {
        if best[v].is_none() {
            best[v] = Some(d);
            heap.extend(edges.iter().filter(|e| e.from == v).map(|e| Reverse((d + e.cost, e.to))));
        }
    }
    for d in best {
        println!("{}", d.unwrap());
    }
}
