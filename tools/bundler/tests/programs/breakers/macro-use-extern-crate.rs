//> 2
#[macro_use]
extern crate itertools;
#[macro_use]
extern crate proconio;
extern crate awkward as odd;

mod inner {
    pub fn pairs(n: usize) -> usize {
        iproduct!(0..n, 0..n).count() + odd::shout("a").len()
    }
}

#[fastout]
fn main() {
    input! { n: usize }
    println!("{} {:?}", inner::pairs(n), itertools::max(0..n));
}
