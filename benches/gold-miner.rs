//! Times Gold Miner as a whole process, beside a C++ queue BFS and beside plain copying of the input.

use cf_judge::{Case, Judge, Program, Random, Settings, Verdict};
use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SOLUTION: &str = env!("CARGO_BIN_EXE_gold-miner");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

fn main() -> Result<()> {
    if std::env::args().any(|argument| argument == "copy") {
        return copy();
    }
    let baseline = Path::new(SCRATCH).join("queue_bfs");
    let compiler = std::env::var("CXX").unwrap_or("g++".to_owned());
    let built = Command::new(&compiler)
        .args(["-O2", "benches/baseline/queue_bfs.cpp", "-o"])
        .arg(&baseline)
        .status();
    if !built.is_ok_and(|status| status.success()) {
        return Err(format!("{compiler} cannot build the baseline; name a compiler in CXX").into());
    }

    println!("| n | gold | gold-miner | C++ queue | speed-up | plain copy | peak memory |");
    for (n, runs) in [(4_000, 21), (10_000, 5)] {
        for percent in [0.05, 1.0, 30.0] {
            let (input, file) = (grid(n, percent), Path::new(SCRATCH).join("grid.in"));
            fs::write(&file, &input)?;
            let answer = Command::new(&baseline).stdin(File::open(&file)?).output()?.stdout;
            let megabytes = check(input, String::from_utf8(answer)?)?;

            let mut copier = Command::new(std::env::current_exe()?);
            copier.arg("copy");
            let commands = [Command::new(SOLUTION), Command::new(&baseline), copier];
            let [ours, queue, copy] = median_milliseconds(commands, &file, runs)?;
            println!(
                "| {n} | {percent}% | {ours:.0} ms | {queue:.0} ms | {:.1}× | {copy:.0} ms | {megabytes} MB |",
                queue / ours
            );
            fs::remove_file(file)?;
        }
    }
    Ok(())
}

fn grid(n: usize, percent: f64) -> String {
    let mut text = format!("{n}\n");
    for row in 0..n {
        let mut random = Random::new(row as u64);
        text.extend((0..n).map(|_| if random.chance(percent / 100.0) { 'X' } else { '.' }));
        text.push('\n');
    }
    text
}

/// Requires the baseline's answer from the solution, and returns its peak memory in megabytes.
fn check(input: String, answer: String) -> Result<u64> {
    let mut judge = Judge::new(Program::new(SOLUTION, Settings::default().limits()), None);
    let report = judge.judge(&Case::Batch { input, answer: Some(answer) })?;
    match (report.verdict, report.usage) {
        (Verdict::Accepted, Some(usage)) => Ok(usage.memory_bytes.div_ceil(1 << 20)),
        (verdict, _) => Err(format!("{verdict}: {}", report.explanation()).into()),
    }
}

/// The commands take turns, so that a busy moment slows them all.
fn median_milliseconds(mut commands: [Command; 3], input: &Path, runs: usize) -> Result<[f64; 3]> {
    let mut times: [Vec<Duration>; 3] = Default::default();
    for _ in 0..runs {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let started = Instant::now();
            if !command.stdin(File::open(input)?).stdout(Stdio::null()).status()?.success() {
                return Err(format!("{command:?} failed").into());
            }
            times.push(started.elapsed());
        }
    }
    Ok(times.map(|mut times| times.select_nth_unstable(runs / 2).1.as_secs_f64() * 1000.0))
}

/// `io::copy` would let the kernel skip the reading.
fn copy() -> Result<()> {
    let mut buffer = vec![0; 1 << 16];
    while let count @ 1.. = io::stdin().read(&mut buffer)? {
        io::stdout().write_all(&buffer[..count])?;
    }
    Ok(())
}
