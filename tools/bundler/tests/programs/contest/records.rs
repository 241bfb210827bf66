//> 2
//> ann 3 4
//> bob 1 9
use itertools::Itertools;
use proconio::marker::Chars;

#[proconio::derive_readable]
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point(pub i32, i32);

#[derive(Debug)]
#[proconio::derive_readable]
struct Player {
    pub name: Chars,
    at: Point,
}

#[proconio::fastout]
fn main() {
    proconio::input! { players: [Player] }
    for player in players.iter().sorted_by(|a, b| a.at.cmp(&b.at)) {
        println!("{:?} {:?}", player.name, player.at);
    }
}
