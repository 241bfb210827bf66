//> 7 b a c b a b c
use itertools::Itertools;
use proconio::input;
use std::cmp::Reverse;

fn main() {
    input! { n: usize, votes: [String; n] }
    for (name, count) in votes.iter().counts().into_iter().sorted_by_key(|&(s, c)| (Reverse(c), s)) {
        println!("{name} {count}");
    }
    println!("{:?}", votes.iter().duplicates().collect_vec());
}
