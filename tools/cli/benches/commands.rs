//! What the commands cost, each beside the least that its work could take.
//! Run it with `--profile dev`, which is how the aliases build them.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/commands/scratch.rs"]
mod scratch;

use scratch::{ROOT, Scratch};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const CASES: u32 = 1000;

fn main() {
    judging();
    bundling();
}

fn judging() {
    let project = Scratch::new("overhead");
    project.write("src/bin/trivial.rs", "fn main() { println!(\"1\") }");
    for number in 1..=CASES {
        for extension in ["in", "out"] {
            project.write(&format!("samples/trivial/{number}.{extension}"), "1\n");
        }
    }
    let binary = project.root.with_file_name("target").join("release").join("trivial");
    let [judged, bare] = medians(
        7,
        [&|| succeed(&mut project.command("judge trivial")), &|| {
            (0..CASES).for_each(|_| succeed(&mut Command::new(&binary)))
        }],
    );
    let [judged, bare] = [judged / CASES, bare / CASES];
    let own = judged.saturating_sub(bare);
    println!(
        "judge, per case: {judged:.2?}; starting the solution alone: {bare:.2?}; own cost: {own:.2?}"
    );
}

fn bundling() {
    let cargo = |arguments: &[&str]| {
        succeed(Command::new(env!("CARGO")).current_dir(ROOT).arg("bundle").args(arguments));
    };
    let project = cf_judge::Project::find(ROOT.as_ref()).expect("the benchmark is in the project");
    for name in project.problems().iter().map(|problem| problem.name.as_str()) {
        let [unchecked, checked, idle] = medians(
            11,
            [&|| cargo(&[name, "--no-check"]), &|| cargo(&[name]), &|| cargo(&["--help"])],
        )
        .map(|time| time.as_millis());
        println!(
            "bundle {name}: --no-check {unchecked} ms; checked {checked} ms; --help {idle} ms"
        );
    }
}

fn succeed(command: &mut Command) {
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    assert!(status.is_ok_and(|status| status.success()), "{command:?} failed");
}

/// Each job runs once to build what it needs. Then they take turns, so a busy moment slows them all.
fn medians<const N: usize>(runs: usize, jobs: [&dyn Fn(); N]) -> [Duration; N] {
    jobs.iter().for_each(|job| job());
    let time = |job: &dyn Fn()| {
        let started = Instant::now();
        job();
        started.elapsed()
    };
    let rounds: Vec<[Duration; N]> = (0..runs).map(|_| jobs.map(time)).collect();
    std::array::from_fn(|job| {
        let mut times: Vec<Duration> = rounds.iter().map(|round| round[job]).collect();
        *times.select_nth_unstable(runs / 2).1
    })
}
