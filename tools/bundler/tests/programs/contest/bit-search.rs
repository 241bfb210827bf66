//> 4 10
//> 2 3 5 7
use itertools::{repeat_n, Itertools};

fn main() {
    proconio::input! { n: usize, target: u32, a: [u32; n] }
    let by_sets = a.iter().copied().powerset().filter(|s| s.iter().sum::<u32>() == target).count();
    let by_digits = repeat_n(0..2, n)
        .multi_cartesian_product()
        .filter(|bits| bits.iter().zip_eq(&a).map(|(b, x)| b * x).sum::<u32>() == target)
        .count();
    println!("{by_sets} {by_digits}");
}
