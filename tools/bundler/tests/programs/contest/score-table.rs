//> 4 a 3 b 5 a 4 b 1
use itertools::Itertools;
use proconio::input;
use std::collections::BTreeMap;

fn main() {
    input! { scores: [(char, u32)] }
    println!("{:?}", BTreeMap::from_iter(scores.iter().copied().into_grouping_map().sum()));
    println!("{:?}", BTreeMap::from_iter(scores.iter().copied().into_grouping_map().max()));
    println!("{:?}", scores.iter().unique_by(|s| s.0).collect_tuple::<(_, _)>());
}
