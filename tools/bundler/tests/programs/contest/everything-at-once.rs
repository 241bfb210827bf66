//> 4 3 1 3 2
#![allow(deprecated)]
use itertools::*;
use proconio::{marker::*, *};

#[fastout]
fn main() {
    input! { n: usize, a: [Usize1; n] }
    println!("{}", a.iter().sorted().dedup().tuple_windows().map(|(x, y)| y - x).join(" "));
    println!("{:?}", a.iter().counts().into_iter().sorted_by_key(|&(k, _)| k).collect_vec());
    println!("{} {}", a.iter().permutations(2).count(), a.iter().combinations(2).count());
    println!("{}", a.iter().tuple_combinations().filter(|(x, y)| x > y).count());
    println!("{:?}", iproduct!(0..n, 0..n, 0..2).last());
}
