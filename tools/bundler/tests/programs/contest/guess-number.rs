//> 8
//> <
//> >
//> <
#![allow(deprecated)]
use proconio::{input_interactive, read_value_interactive};

fn main() {
    input_interactive!(n: u32);
    let (mut low, mut high) = (0, n);
    while high - low > 1 {
        let middle = (low + high) / 2;
        println!("? {middle}");
        *(if read_value_interactive!(char) == '<' { &mut high } else { &mut low }) = middle;
    }
    println!("! {low}");
}
