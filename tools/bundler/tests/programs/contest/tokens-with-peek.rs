//> 12+345*6
use itertools::{Itertools, PeekingNext};
use proconio::input;

fn main() {
    input! { s: String }
    let mut chars = s.chars().peekable();
    loop {
        let number: String = chars.peeking_take_while(char::is_ascii_digit).collect();
        print!("[{number}]");
        let Some(operator) = chars.peeking_next(|_| true) else { break };
        print!("{operator}");
    }
    println!("{:?}", s.bytes().tuples::<(_, _)>().take_while_inclusive(|p| p.0 != b'+').collect_vec());
}
