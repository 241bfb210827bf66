use itertools::Itertools;
use proconio::input;

fn main() {
    input! {
        n: usize,
        a: [i64; n],
    }
    println!("{}", solve(&a));
}

fn solve(a: &[i64]) -> i64 {
    todo!("solve it for {}", a.iter().join(" "))
}
