//> 3 -1 0 8
use proconio::{input_once, marker::Isize1};

fn main() {
    input_once! { a: [Isize1] }
    println!("{a:?}");
}
