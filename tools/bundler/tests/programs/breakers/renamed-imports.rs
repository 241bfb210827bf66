//> 2 a b
use itertools::{self as it, izip as zip3, Itertools as Tools};
use proconio::{fastout as fast, input as read};
use {awkward::Renamed as Again, proconio::marker::Usize1 as Index};

#[fast]
fn main() {
    read! { i: Index, words: [String; 2] }
    println!("{i} {} {:?}", Tools::join(&mut it::rev(&words), "-"), Again(1));
    println!("{:?}", zip3!(0..1, 1..2, 2..3).next());
}
