//> 4
//> 0 0 4 0 4 3 0 3
use itertools::Itertools;
use proconio::input;

fn main() {
    input! { n: usize, xy: [(f64, f64); n] }
    let twice: f64 = xy.iter().circular_tuple_windows().map(|(p, q)| p.0 * q.1 - p.1 * q.0).sum();
    println!("{:.3}", twice / 2.0);
    println!("{:.1}", xy.iter().map(|p| p.0.hypot(p.1)).format(" "));
}
