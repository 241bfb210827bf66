//> 3 1 4 6
//> 3 2 4 9
use itertools::{EitherOrBoth::{Both, Left, Right}, Itertools};
use proconio::input;

fn main() {
    input! { a: [u32], b: [u32] }
    for pair in a.iter().merge_join_by(&b, Ord::cmp) {
        match pair {
            Left(x) => println!("-{x}"),
            Right(x) => println!("+{x}"),
            Both(x, _) => println!("={x}"),
        }
    }
    println!("{}", a.iter().merge(&b).join(" "));
}
