//> 5 stop tops cat act spot
use itertools::*;
use proconio::{marker::*, *};

#[fastout]
fn main() {
    input! { n: usize, words: [Chars; n] }
    let groups = words.iter().into_group_map_by(|w| sorted(w.iter()).collect::<String>());
    for (key, group) in groups.into_iter().sorted() {
        println!("{key}: {}", group.iter().map(|w| w.iter().join("")).format(", "));
    }
}
