//! Replaces a failing case by a smaller one with the same verdict, within a budget.

use super::choices::{self, Shrinkable};
use super::{JudgedCase, StressTest};
use crate::Judge;
use crate::roles::Generated;
use cf_project::Case;
use std::collections::HashSet;
use std::hash::BuildHasher;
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
    /// Leaves the smallest case found in `failure`, and gives each smaller one to `on_smaller` as it is
    /// found. It stops early once `interrupted` is set.
    pub fn shrink(
        &self,
        failure: &mut JudgedCase,
        interrupted: &AtomicBool,
        on_smaller: &mut dyn FnMut(&Case),
    ) -> Shrunk {
        let mut search = Search {
            test: self,
            judge: self.setup.judge(),
            best: failure,
            on_smaller,
            passed: HashSet::new(),
            attempts: 0,
            deadline: Instant::now() + TIME,
            interrupted,
        };
        if search.best.choices.is_some() {
            choices::shrink(&mut search);
        } else {
            search.look_further();
        }
        match search.out_of_budget() {
            _ if interrupted.load(Relaxed) => Shrunk::Interrupted,
            true => Shrunk::OutOfBudget,
            false => Shrunk::Fully,
        }
    }
}

struct Search<'a> {
    test: &'a StressTest,
    judge: Judge,
    best: &'a mut JudgedCase,
    on_smaller: &'a mut dyn FnMut(&Case),
    /// Hashes of the cases that are known not to fail alike.
    passed: HashSet<u64>,
    attempts: u32,
    deadline: Instant,
    interrupted: &'a AtomicBool,
}

impl Search<'_> {
    fn look_further(&mut self) {
        for number in self.best.number + 1..=self.best.number + FURTHER_CASES {
            if !self.out_of_budget()
                && let Ok(generated) = self.test.generate(&mut self.judge, number)
                && Some(generated.0.len()) < self.best.case.as_ref().map(Case::text).map(str::len)
            {
                self.keep_if_failing(generated);
            }
        }
    }

    fn keep_if_failing(&mut self, generated: Generated) -> bool {
        let hash: u64 = self.passed.hasher().hash_one(&generated.0);
        if self.passed.contains(&hash) {
            return false;
        }
        let judged: JudgedCase = self.test.judge(&mut self.judge, self.best.number, generated);
        // On Windows, Ctrl-C reaches the solution too, and its end would pass for a crash.
        if judged.result.verdict() != self.best.result.verdict() || self.interrupted.load(Relaxed) {
            self.passed.insert(hash);
            return false;
        }
        judged.case.iter().for_each(&mut self.on_smaller);
        *self.best = judged;
        true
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
        let Ok((text, Some(choices))) = self.judge.roles.generate(seed, choices, None) else {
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
