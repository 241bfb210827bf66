//> 6 50 -3 50 7 7 1000
use itertools::Itertools as _;
use proconio::{fastout, input};

#[fastout]
fn main() {
    input! { n: usize, a: [i32; n], }
    let keys = a.iter().copied().sorted_unstable().dedup().collect_vec();
    for x in &a {
        print!("{} ", keys.binary_search(x).unwrap());
    }
    println!();
    println!("{} {}", a.iter().unique().count(), a.iter().all_unique());
}
