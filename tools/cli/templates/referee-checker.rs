use cf_judge::{wrong, Random, Referee, Ruling, Solution};
use itertools::Itertools;
use proconio::{input, source::once::OnceSource};

fn main() {
    Referee::new().generator(generate).checker(check).run();
}

/// Makes one valid input. Draw only from `random`, so that a failing case can be shrunk.
fn generate(random: &mut Random) -> String {
    let n = random.size(1..=10);
    format!("{n}\n{}", (0..n).map(|_| random.int(-10..=10)).join(" "))
}

/// Rules on the output. `_known` is the `.out` file or the brute force's answer, if there is one.
fn check(case: &str, _known: Option<&str>, solution: &mut Solution) -> Ruling {
    input! { from OnceSource::from(case), n: usize, a: [i64; n] }
    let answer: i64 = solution.read("a number")?;
    if !is_valid(&a, answer) {
        return wrong(format!("{answer} is not a valid answer"));
    }
    Ok(())
}

fn is_valid(a: &[i64], answer: i64) -> bool {
    todo!("decide whether {answer} is right for {a:?}")
}
