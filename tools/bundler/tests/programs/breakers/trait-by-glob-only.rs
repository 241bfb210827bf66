//! The traits are never named: one comes by a glob, and the library uses another by itself.
use awkward::prelude::*;
use itertools::*;

fn main() {
    println!("{}", [3, 1].iter().sorted().map(|x| x.doubled()).join(" "));
    println!("{}", awkward::shout("hey"));
}
