//> 3 4 1 9
#![allow(deprecated, unused_imports, unused_macros, non_snake_case, dead_code)]
use itertools::{iproduct, izip, Either, Itertools};
use proconio::marker::{Bytes, Chars, Isize1, Usize1};
use proconio::{fastout, input, input_interactive, source::line::LineSource};
use std::cmp::*;
use std::collections::*;
use std::io::{self, prelude::*};

macro_rules! debug {
    ($($x:expr),*) => {
        #[cfg(debug_assertions)]
        eprintln!(concat!($(stringify!($x), " = {:?} "),*), $(&$x),*);
    };
}
macro_rules! chmax {
    ($a:expr, $b:expr) => {{ let b = $b; $a < b && { $a = b; true } }};
}
macro_rules! show {
    ($v:expr) => { println!("{}", $v.iter().join(" ")) };
}

#[fastout]
fn main() {
    input! { N: usize, A: [i64; N] }
    let mut best = i64::MIN;
    let records: Vec<_> = A.iter().filter(|&&x| chmax!(best, x)).collect();
    debug!(N, A);
    show!(records);
}
