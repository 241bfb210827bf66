use cf_judge::{Random, Referee};
use itertools::Itertools;
use proconio::{input, source::once::OnceSource};

fn main() {
    Referee::new().generator(generate).brute_force(solve).run();
}

/// Makes one valid input. Draw only from `random`, so that a failing case can be shrunk.
fn generate(random: &mut Random) -> String {
    let n = random.size(1..=10);
    format!("{n}\n{}", (0..n).map(|_| random.int(-10..=10)).join(" "))
}

/// Gives the right answer, by the simplest method.
fn solve(case: &str) -> String {
    input! { from OnceSource::from(case), n: usize, a: [i64; n] }
    todo!("write the brute force for {a:?}")
}
