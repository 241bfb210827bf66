//! Replaces a failing case by a smaller one with the same verdict, within a budget.

use super::choices::{self, Shrinkable, Stopped};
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

impl StressTest {
    /// Leaves the smallest case found in `failure`, and gives each smaller one to `on_smaller` as it is
    /// found. It stops early once `interrupted` is set.
    pub fn shrink(
        &self,
        failure: &mut JudgedCase,
        interrupted: &AtomicBool,
        on_smaller: &mut dyn FnMut(&Case),
    ) -> Option<Stopped> {
        let mut search = Shrinker {
            test: self,
            judge: self.setup.judge(),
            best: failure,
            on_smaller,
            passed: HashSet::new(),
            attempts: 0,
            deadline: Instant::now() + TIME,
            interrupted,
        };
        let has_choices: bool = search.best.choices.is_some();
        if has_choices { choices::shrink(&mut search) } else { search.look_further() }.err()
    }
}

struct Shrinker<'a> {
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

impl Shrinker<'_> {
    fn look_further(&mut self) -> Result<(), Stopped> {
        for number in self.best.number + 1..=self.best.number + FURTHER_CASES {
            self.count_attempt()?;
            if let Ok(generated) = self.test.generate(&mut self.judge, number)
                && Some(generated.0.len()) < self.best.case.as_ref().map(Case::text).map(str::len)
            {
                self.keep_if_failing(generated)?;
            }
        }
        Ok(())
    }

    fn count_attempt(&mut self) -> Result<(), Stopped> {
        self.attempts += 1;
        if self.interrupted.load(Relaxed) {
            return Err(Stopped::Interrupted);
        }
        let is_spent: bool = self.attempts > ATTEMPTS || Instant::now() >= self.deadline;
        if is_spent { Err(Stopped::OutOfBudget) } else { Ok(()) }
    }

    fn keep_if_failing(&mut self, generated: Generated) -> Result<bool, Stopped> {
        let hash: u64 = self.passed.hasher().hash_one(&generated.0);
        if self.passed.contains(&hash) {
            return Ok(false);
        }
        let judged: JudgedCase = self.test.judge(&mut self.judge, self.best.number, generated);
        // On Windows, Ctrl-C reaches the solution too, and its end would pass for a crash.
        if self.interrupted.load(Relaxed) {
            return Err(Stopped::Interrupted);
        } else if judged.result.verdict() != self.best.result.verdict() {
            self.passed.insert(hash);
            return Ok(false);
        }
        judged.case.iter().for_each(&mut self.on_smaller);
        *self.best = judged;
        Ok(true)
    }
}

impl Shrinkable for Shrinker<'_> {
    fn choices(&self) -> &[u64] {
        self.best.choices.as_deref().unwrap_or_default()
    }

    fn attempt(&mut self, choices: Vec<u64>, seed: u64) -> Result<bool, Stopped> {
        self.count_attempt()?;
        let Ok((text, Some(choices))) = self.judge.generate(seed, choices, None) else {
            return Ok(false);
        };
        let is_smaller = (choices.len(), &choices[..]) < (self.choices().len(), self.choices());
        Ok(is_smaller && self.keep_if_failing((text, Some(choices)))?)
    }
}
