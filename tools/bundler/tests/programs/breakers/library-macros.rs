//! `#[macro_use]` order, `local_inner_macros`, and macro calls that generate types and impls.
use awkward::generated::{Metres, Width};

fn main() {
    println!("{} {} {}", awkward::squared!(3), Metres(4), 0_u16.width());
    println!("{}", awkward::early_and_late());
}
