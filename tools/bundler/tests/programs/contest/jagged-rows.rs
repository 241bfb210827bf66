//> 3
//> 2 5 1
//> 0
//> 3 2 8 4
use itertools::{concat, kmerge, Itertools};
use proconio::input;

fn main() {
    input! { n: usize, rows: [[u32]; n] }
    println!("{}", kmerge(rows.iter().map(|row| row.iter().sorted())).join(" "));
    println!("{:?}", concat(rows.clone()));
    println!("{}", rows[0].iter().interleave(&rows[2]).join(","));
}
