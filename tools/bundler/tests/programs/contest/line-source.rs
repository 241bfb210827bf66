//> 2
//> 10 20
use proconio::{input, source::line::LineSource};
use std::io::{stdin, stdout, BufRead, BufReader, Write};

fn ask<R: BufRead>(source: &mut LineSource<R>, i: usize) -> i64 {
    println!("? {i}");
    stdout().flush().unwrap();
    input! { from source, reply: i64 }
    reply
}

fn main() {
    let mut source = LineSource::new(BufReader::new(stdin()));
    macro_rules! input(($($tt:tt)*) => (proconio::input!(from &mut source, $($tt)*)));
    input! { n: usize }
    println!("! {}", (1..=n).map(|i| ask(&mut source, i)).sum::<i64>());
}
