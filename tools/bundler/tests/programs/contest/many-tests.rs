//> 2
//> 3 1 2 3
//> 2 7 7
use itertools::Itertools;
use proconio::{fastout, input, read_value};

fn main() {
    for case in 1..=read_value!(usize) {
        solve(case).unwrap();
    }
}

#[fastout]
fn solve(case: usize) -> Result<(), std::num::TryFromIntError> {
    input! { n: i64, a: [u8; usize::try_from(n)?] }
    println!("Case #{case}: {}", if a.iter().all_equal() { "YES" } else { "NO" });
    Ok(())
}
