//> 3 2 4 7
use proconio::{fastout, input};

#[fastout]
fn main() {
    input! { a: [u32] }
    println!("checking");
    for x in a {
        if x % 2 == 1 {
            println!("No");
            return;
        }
    }
    println!("Yes");
}
