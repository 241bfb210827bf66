//> 3
//> 0 1 5
//> 2 0 3
//> 4 9 0
use itertools::Itertools;
use proconio::input;

fn main() {
    input! { n: usize, d: [[u32; n]; n] }
    let length = |p: Vec<usize>| p.iter().tuple_windows().map(|(&i, &j)| d[i][j]).sum::<u32>();
    println!("{}", (0..n).permutations(n).map(length).min().unwrap());
}
