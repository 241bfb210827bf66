//> 6 9 1 14 3 3 20
use itertools::Itertools;
use proconio::input;

fn main() {
    input! { a: [i64] }
    let gaps = a.iter().sorted().tuple_windows().map(|(x, y)| y - x).collect_vec();
    println!("{}", gaps.iter().join(" "));
    println!("{}", a.iter().tuple_windows().filter(|(x, y, z)| x < y && y > z).count());
}
