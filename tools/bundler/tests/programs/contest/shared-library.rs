//> 2 yes
//> .#
//> ##
use cf_solutions::*;
use proconio::input;

fn main() {
    let mut input = Input::stdin();
    input! {
        from &mut input,
        n: with Number("a size", 1..=9),
        word: with OneOf(&["YES", "NO"]),
        walls: with BitGrid(n, ".#"),
    }
    println!("{word} {walls:?}");
    input.warn_if_unread();
}
