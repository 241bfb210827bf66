//! Replaces a failing case by a smaller one with the same verdict, within a budget.

use super::hunt::Tried;
use super::shrink::{self, Shrinkable};
use super::{Failure, StressTest};
use crate::roles::{Generated, Made};
use crate::{Case, CaseResult, Judge};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

const ATTEMPTS: u32 = 10_000;
const TIME: Duration = Duration::from_secs(20);
/// An outside generator's case cannot be shrunk, so this many more are looked at.
const FURTHER_CASES: u64 = 200;

/// Why shrinking ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shrunk {
    Fully,
    OutOfBudget,
    Interrupted,
}

impl StressTest {
    /// Leaves the smallest case found in `failure`. It stops early once `interrupted` is set.
    pub fn shrink(&self, failure: &mut Failure, interrupted: &AtomicBool) -> Shrunk {
        let mut judge: Judge = self.setup.judge();
        let debug = judge.debug.take();
        let first_note: Option<String> = failure.findings.overflow.clone();
        let mut search = Search {
            hunt: self,
            judge,
            best: failure,
            passed: HashSet::new(),
            hasher: RandomState::new(),
            attempts: 0,
            deadline: Instant::now() + TIME,
            interrupted,
        };
        if search.best.choices.is_some() {
            shrink::shrink(&mut search);
        } else {
            search.look_further();
        }
        search.best.findings.overflow = first_note.map(|note| note + " (before shrinking)");
        if interrupted.load(Relaxed) {
            return Shrunk::Interrupted;
        }
        let end: Shrunk = if search.out_of_budget() { Shrunk::OutOfBudget } else { Shrunk::Fully };
        search.judge.debug = debug;
        if let Some(Ok(again)) =
            search.best.case.as_ref().map(|case| search.judge.examine(case, false))
        {
            let findings: &mut CaseResult = &mut search.best.findings;
            findings.overflow = again.overflow.or(findings.overflow.take());
            findings.panic_line = again.panic_line;
        }
        end
    }
}

struct Search<'a> {
    hunt: &'a StressTest,
    judge: Judge,
    best: &'a mut Failure,
    /// Hashes of the cases that are known not to fail alike.
    passed: HashSet<u64>,
    hasher: RandomState,
    attempts: u32,
    deadline: Instant,
    interrupted: &'a AtomicBool,
}

impl Search<'_> {
    fn look_further(&mut self) {
        for number in self.best.number + 1..=self.best.number + FURTHER_CASES {
            if self.out_of_budget() {
                return;
            }
            if let Ok(Made::Done(generated)) = self.hunt.generate(&mut self.judge, number)
                && Some(generated.0.len()) < self.best.case.as_ref().map(Case::text).map(str::len)
            {
                self.keep_if_failing(generated);
            }
        }
    }

    fn keep_if_failing(&mut self, generated: Generated) -> bool {
        let hash: u64 = self.hasher.hash_one(&generated.0);
        if self.passed.contains(&hash) {
            return false;
        }
        match self.hunt.try_case(&mut self.judge, self.best.number, generated) {
            // On Windows, Ctrl-C reaches the solution too, and its end would pass for a crash.
            Ok(_) if self.interrupted.load(Relaxed) => false,
            Ok(Tried::Failed(tried)) if tried.report.verdict == self.best.report.verdict => {
                *self.best = tried;
                true
            }
            _ => {
                self.passed.insert(hash);
                false
            }
        }
    }
}

impl Shrinkable for Search<'_> {
    fn choices(&self) -> &[u64] {
        self.best.choices.as_deref().unwrap_or_default()
    }

    fn attempt(&mut self, choices: Vec<u64>, seed: u64) -> bool {
        if self.out_of_budget() {
            return false;
        }
        self.attempts += 1;
        let Ok(Made::Done((text, Some(choices)))) = self.judge.roles.generate(seed, choices, None)
        else {
            return false;
        };
        (choices.len(), choices.as_slice()) < (self.choices().len(), self.choices())
            && self.keep_if_failing((text, Some(choices)))
    }

    fn out_of_budget(&self) -> bool {
        self.attempts >= ATTEMPTS
            || Instant::now() >= self.deadline
            || self.interrupted.load(Relaxed)
    }
}
