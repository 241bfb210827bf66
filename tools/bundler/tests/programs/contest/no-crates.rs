//> 1 2 3
use std::io::*;

fn main() {
    let text = read_to_string(stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|w| w.parse::<i32>().unwrap()).sum::<i32>());
}
