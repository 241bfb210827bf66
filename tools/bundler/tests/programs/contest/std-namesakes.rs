//> 4 1 1 2 3
//! By name alone this is over 64 KB: `dedup`, `chunks` and `get` are std's here, not itertools'.
#![allow(deprecated, dead_code)]
use itertools::{iproduct, Itertools};
use proconio::{fastout, input};

fn never_called(a: &[i64]) -> Vec<&i64> {
    a.iter().sorted().collect()
}

#[fastout]
fn main() {
    input! { n: usize, mut a: [i64; n] }
    a.dedup();
    println!("{} {:?}", a.chunks(2).count(), a.get(1));
    println!("{}", a.iter().tuple_windows::<(_, _)>().count());
    println!("{} {}", a.iter().permutations(2).count(), a.iter().combinations(2).count());
    println!("{} {}", a.iter().tuple_combinations::<(_, _)>().count(), a.iter().unique().count());
    println!("{}", iproduct!(0..n, 0..n).map(|p| p.0).join(" "));
}
