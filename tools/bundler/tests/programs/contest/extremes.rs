//> 6 3 9 1 9 4 1
use itertools::{Itertools, MinMaxResult::*};
use proconio::input;

fn main() {
    input! { a: [i32] }
    match a.iter().minmax() {
        MinMax(low, high) => println!("{low} {high}"),
        OneElement(_) | NoElements => println!("-1"),
    }
    println!("{:?} {:?}", a.iter().position_max(), a.iter().position_min_by_key(|&x| (x - 5).abs()));
    println!("{}", a.iter().positions(|&x| x == 9).map(|i| i + 1).join(" "));
    println!("{:?} {:?}", a.iter().k_smallest(3).collect_vec(), a.iter().max_set());
}
