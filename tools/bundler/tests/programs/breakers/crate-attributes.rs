//> 1
#![cfg(not(target_os = "none"))]
#![forbid(unsafe_code)]
#![deny(missing_debug_implementations, unused, unreachable_pub)]
#![recursion_limit = "256"]
extern crate alloc;

fn main() {
    proconio::input! { n: usize }
    println!("{:?} {:?}", alloc::vec![0; n], awkward::boxed(n));
}
