//> 4 0 0 3 4 1 1 6 8
#![allow(deprecated)]
use itertools::Itertools;
use proconio::input;

fn main() {
    input! { points: [(i64, i64)] }
    let far = points.iter().tuple_combinations().map(|(p, q)| (p.0 - q.0).pow(2) + (p.1 - q.1).pow(2));
    println!("{}", far.max().unwrap());
    println!("{}", (0..points.len()).tuple_combinations::<(_, _, _)>().count());
}
