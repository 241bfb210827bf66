//! Whether two runs on one case show one program.

use cf_judge::{CaseResult, Judge};
use cf_project::text::clip;
use cf_project::{Case, Verdict};
use std::time::{Duration, Instant};

/// Two elements of a `HashSet` keep their order this many times once in a million.
const RERUNS: u32 = 20;
/// A slow solution gets fewer reruns, but no fewer than this.
const LEAST_RERUNS: u32 = 2;
const RERUN_TIME: Duration = Duration::from_secs(3);

pub fn agree(one: &CaseResult, other: &CaseResult) -> bool {
    // Which limit an endless loop meets first is a matter of timing.
    let is_runaway = |run: &CaseResult| {
        use Verdict::{IdleLimit, MemoryLimit, OutputLimit, TimeLimit};
        matches!(run.verdict(), TimeLimit | MemoryLimit | IdleLimit | OutputLimit)
    };
    match (one.verdict(), other.verdict()) {
        (Verdict::Accepted, Verdict::Accepted) if !one.is_unchecked && !other.is_unchecked => true,
        (Verdict::Accepted, Verdict::Accepted) | (Verdict::WrongAnswer, Verdict::WrongAnswer) => {
            one.output == other.output
        }
        (first, second) => first == second || (is_runaway(one) && is_runaway(other)),
    }
}

/// Whether chance explains why the bundle did not agree with `tested`: the cargo build does not always
/// agree with it either, or the bundle nearly always does.
pub fn varies(
    case: &Case,
    tested: &CaseResult,
    cargo_build: &mut Judge,
    bundle: &mut Judge,
) -> bool {
    let repeats =
        |judge: &mut Judge| judge.examine(case, false).is_ok_and(|run| agree(&run, tested));
    let started = Instant::now();
    let (mut reruns, mut bundle_repeats): (u32, u32) = (0, 0);
    while reruns < LEAST_RERUNS || (reruns < RERUNS && started.elapsed() < RERUN_TIME) {
        if !repeats(cargo_build) {
            return true;
        }
        reruns += 1;
        bundle_repeats += u32::from(repeats(bundle));
    }
    4 * bundle_repeats >= 3 * reruns
}

/// The verdicts, or else the first line of output that differs.
pub fn describe(pasted: &CaseResult, tested: &CaseResult) -> String {
    if pasted.verdict() != tested.verdict() {
        return format!("it gets {}, and the cargo build {}", pasted.verdict(), tested.verdict());
    }
    let pairs = pasted.output.iter().zip(&tested.output);
    let same = pairs.take_while(|(ours, theirs)| ours == theirs);
    let index: usize = same.filter(|&(&byte, _)| byte == b'\n').count();
    let line = |run: &CaseResult| {
        clip(String::from_utf8_lossy(&run.output).lines().nth(index).unwrap_or_default())
    };
    format!(
        "line {}: it prints `{}`, and the cargo build `{}`",
        index + 1,
        line(pasted),
        line(tested)
    )
}
