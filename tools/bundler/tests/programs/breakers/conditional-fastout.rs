//> 1
#[cfg_attr(not(debug_assertions), proconio::fastout)]
fn main() {
    proconio::input! { n: u8 }
    println!("{n}");
    unit();
}

#[proconio::derive_readable]
#[derive(Debug)]
struct Nothing;

fn unit() {
    eprintln!("{:?}", proconio::read_value!(Nothing));
}
