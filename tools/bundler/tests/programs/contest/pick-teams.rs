//> 4 2
use itertools::Itertools;
use proconio::input;

fn main() {
    input!(n: usize, k: usize);
    (1..=n).combinations(k).for_each(|team| println!("{}", team.iter().join(" ")));
    println!("{}", (0..n).combinations_with_replacement(k).count());
    println!("{:?}", (0..n).array_combinations::<3>().last());
}
