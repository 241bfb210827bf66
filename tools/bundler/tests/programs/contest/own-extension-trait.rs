//> 4 3 1 4 1
use itertools::Itertools;
use proconio::input;

trait Prefix: Itertools<Item = i64> + Sized {
    fn prefix_sums(self) -> Vec<i64> {
        itertools::chain([0], self.scan(0, |sum, x| Some(*sum + x).inspect(|s| *sum = *s))).collect_vec()
    }
}
impl<I: Iterator<Item = i64>> Prefix for I {}

fn main() {
    input! { a: [i64] }
    println!("{}", Itertools::join(&mut a.into_iter().prefix_sums().iter(), " "));
}
