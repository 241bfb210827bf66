//> 4
//> 1 5
//> 1 2
//> 2
//> 3 1 2
use proconio::{fastout, input, marker::Usize1};

#[fastout]
fn main() {
    input! { q: usize }
    let mut a = vec![];
    for _ in 0..q {
        input! { kind: u8 }
        match kind {
            1 => {
                input! { x: i64 }
                a.push(x);
            }
            2 => println!("{}", a.len()),
            _ => {
                input! { l: Usize1, r: usize }
                println!("{:>width$}", a[l..r].iter().sum::<i64>(), width = 4)
            }
        }
    }
}
