//> 3
//> 1 2 3
//> 4 5 6
//> 7 8 9
use itertools::{chain, enumerate, izip, multizip, rev, Itertools};
use proconio::input;

fn main() {
    input! { n: usize, a: [i32; n], b: [i32; n], c: [i32; n] }
    let (x, y, z): (Vec<_>, Vec<_>, Vec<_>) =
        izip!(&a, &b, &c).map(|(a, b, c)| (a + b, b + c, c + a)).multiunzip();
    for (i, (x, y, z)) in enumerate(multizip((&x, &y, rev(&z)))) {
        println!("{i} {x} {y} {z}");
    }
    println!("{}", chain!(a, b, [0], c).join(""));
}
