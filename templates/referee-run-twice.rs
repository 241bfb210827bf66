use cf_judge::{wrong, Random, Referee, Ruling, Solution};
use proconio::{input, source::once::OnceSource};

/// The word that starts the input of the first run, and that of the second.
const RUNS: [&str; 2] = ["first", "second"];

fn main() {
    Referee::new().generator(generate).interactor(play).run();
}

/// Makes one valid secret. Draw only from `random`, so that a failing case can be shrunk.
/// A `bound` gives a small limit, and then the statement's for `cargo stress --large`.
fn generate(random: &mut Random) -> String {
    random.int(1..=random.bound(1000, 1_000_000_000)).to_string()
}

/// Plays one `.secret` file, with a new process for the second run.
fn play(secret: &str, solution: &mut Solution) -> Ruling {
    input! { from OnceSource::from(secret), hidden: i64 }
    solution.send(format!("{}\n{hidden}", RUNS[0]));
    let message = deliver(solution.read("the message")?)?;

    solution.restart()?;
    solution.send(format!("{}\n{message}", RUNS[1]));
    let answer: i64 = solution.read("the secret")?;
    if answer != hidden {
        return wrong(format!("expected {hidden}, found {answer}"));
    }
    Ok(())
}

/// Checks the first run's output, and changes it as the judge does.
fn deliver(message: i64) -> Ruling<i64> {
    todo!("check and pass on {message}")
}
