//> 1
//! The solution's macros must not reach into the libraries that follow it.
use itertools::Itertools;

macro_rules! vec {
    ($x:expr; $n:expr) => { std::vec![$x; $n + 1] };
}
macro_rules! write {
    ($x:expr) => { println!("{}", $x) };
}
macro_rules! panic {
    () => { 0 };
}

fn main() {
    proconio::input! { n: usize }
    write!([vec![0; n].len(), awkward::habits::zeros(n).len(), panic!()].iter().join(" "));
}
