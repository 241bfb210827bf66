//> aaabccdd
use itertools::Itertools;
use proconio::{input, marker::Chars};

fn main() {
    input! { s: Chars }
    println!("{}", s.iter().dedup_with_count().map(|(n, c)| format!("{c}{n}")).join(""));
    for (key, run) in &s.iter().chunk_by(|&&c| c < 'c') {
        println!("{key} {}", run.count());
    }
    for chunk in &s.iter().chunks(3) {
        println!("{}", chunk.format(""));
    }
}
