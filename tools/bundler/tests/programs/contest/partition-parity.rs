//> 5 1 2 3 4 5
use itertools::{Either, Itertools};
use proconio::input;

fn main() {
    input! { a: [u32] }
    let (even, odd): (Vec<_>, Vec<_>) =
        a.iter().partition_map(|&x| if x % 2 == 0 { Either::Left(x) } else { Either::Right(x) });
    let order = if even.len() > odd.len() { Either::Left(a.iter()) } else { Either::Right(a.iter().rev()) };
    println!("{even:?} {odd:?} {}", order.rev().join(" "));
}
