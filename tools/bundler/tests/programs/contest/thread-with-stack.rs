//> 4
//> 1 2 1 3 3 4
use itertools::Itertools;
use proconio::{fastout, input, marker::Usize1};

fn main() {
    std::thread::Builder::new().stack_size(64 << 20).spawn(run).unwrap().join().unwrap();
}

#[fastout]
fn run() {
    fn size(v: usize, edges: &[(usize, usize)]) -> usize {
        1 + edges.iter().filter(|e| e.0 == v).map(|e| size(e.1, edges)).sum1().unwrap_or(0)
    }
    input! { n: usize, edges: [(Usize1, Usize1); n - 1] }
    println!("{}", (0..n).map(|v| size(v, &edges)).join("\n"));
}
