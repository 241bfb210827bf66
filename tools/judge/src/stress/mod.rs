//! Hunts for a failing case with the problem's generator, and shrinks it.

pub(crate) mod random;
mod shrink;

use crate::referee::Request;
use crate::{Case, Fault, Judge, Program, Report, Ruling, Verdict};
use anyhow::{Result, ensure};
use shrink::Shrinkable;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

const SHRINK_ATTEMPTS: u32 = 10_000;
const SHRINK_TIME: Duration = Duration::from_secs(20);

pub struct Stress {
    pub program: Program,
    pub referee: PathBuf,
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
}

pub enum Outcome {
    Passed { cases: u64 },
    Failed(Box<Failure>),
}

pub struct Failure {
    /// Counted from 1. It depends on the seed alone, not on the number of cores.
    pub number: u64,
    /// Missing if the generator itself failed.
    pub case: Option<Case>,
    pub report: Report,
    choices: Vec<u64>,
}

impl Stress {
    /// Runs cases on all cores until one fails. `on_pass` is called for each that does not.
    pub fn hunt(&self, on_pass: impl Fn() + Sync) -> Result<Outcome> {
        if let Ok(roles) = self.judge().roles() {
            ensure!(roles.generator, "the referee has no generator");
            let can_judge = roles.brute_force || roles.checker || roles.interactor;
            ensure!(can_judge, "the referee has no brute force, checker or interactor");
        }
        let started = Instant::now();
        let (taken, passed) = (AtomicU64::new(0), AtomicU64::new(0));
        let last = AtomicU64::new(self.cases.unwrap_or(u64::MAX));
        let work = || {
            let mut judge = self.judge();
            while self.time.is_none_or(|time| started.elapsed() < time) {
                let number = taken.fetch_add(1, Relaxed) + 1;
                if number > last.load(Relaxed) {
                    break;
                }
                if let Some(failure) = self.run_case(&mut judge, number) {
                    // Earlier cases still finish, so the first failure is always the same one.
                    last.fetch_min(number, Relaxed);
                    return Some(failure);
                }
                passed.fetch_add(1, Relaxed);
                on_pass();
            }
            None
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let first = thread::scope(|scope| {
            let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
            let ended = workers.into_iter().map(|worker| worker.join());
            ended
                .filter_map(|end| end.unwrap_or_else(|p| std::panic::resume_unwind(p)))
                .min_by_key(|f| f.number)
        });
        Ok(first.map_or(Outcome::Passed { cases: passed.into_inner() }, |f| {
            Outcome::Failed(Box::new(f))
        }))
    }

    /// Replaces the case by the smallest found that gets the same verdict.
    pub fn shrink(&self, failure: &mut Failure) {
        shrink::shrink(&mut Shrinking {
            judge: self.judge(),
            best: failure,
            passed: HashSet::new(),
            hasher: RandomState::new(),
            attempts: 0,
            started: Instant::now(),
        });
    }

    fn judge(&self) -> Judge {
        Judge::new(self.program.clone(), Some(&self.referee))
    }

    fn run_case(&self, judge: &mut Judge, number: u64) -> Option<Failure> {
        // Mixed, so that runs with neighbouring seeds share no cases.
        let seed =
            fastrand::Rng::with_seed(self.seed).u64(..) ^ fastrand::Rng::with_seed(!number).u64(..);
        let (case, report, choices) = match generate(judge, seed, Vec::new()) {
            Ok((text, choices)) => {
                let (case, report) = judge_text(judge, text);
                (Some(case), report, choices)
            }
            Err(fault) => (None, fault.into(), Vec::new()),
        };
        (report.verdict != Verdict::Accepted).then_some(Failure { number, case, report, choices })
    }
}

fn generate(judge: &mut Judge, seed: u64, choices: Vec<u64>) -> Ruling<(String, Vec<u64>)> {
    judge.ask(&Request::Generate { seed, choices })
}

fn judge_text(judge: &mut Judge, text: String) -> (Case, Report) {
    let roles = judge.roles().unwrap_or_default();
    let case = if roles.interactor {
        Case::Secret(text)
    } else {
        match roles.brute_force.then(|| judge.ask(&Request::Solve(text.clone()))).transpose() {
            Ok(answer) => Case::Batch { input: text, answer },
            Err(fault) => return (Case::Batch { input: text, answer: None }, fault.into()),
        }
    };
    let report = judge.judge(&case).unwrap_or_else(|error| Fault::of_referee(error).into());
    (case, report)
}

struct Shrinking<'a> {
    judge: Judge,
    best: &'a mut Failure,
    /// Hashes of the cases that are known not to fail alike.
    passed: HashSet<u64>,
    hasher: RandomState,
    attempts: u32,
    started: Instant,
}

impl Shrinkable for Shrinking<'_> {
    fn choices(&self) -> &[u64] {
        &self.best.choices
    }

    fn attempt(&mut self, choices: Vec<u64>, seed: u64) -> bool {
        if self.out_of_budget() {
            return false;
        }
        self.attempts += 1;
        let Ok((text, choices)) = generate(&mut self.judge, seed, choices) else { return false };
        let hash = self.hasher.hash_one(&text);
        let smaller = (choices.len(), choices.as_slice()) < (self.choices().len(), self.choices());
        if !smaller || self.passed.contains(&hash) {
            return false;
        }
        let (case, report) = judge_text(&mut self.judge, text);
        if report.verdict != self.best.report.verdict {
            self.passed.insert(hash);
            return false;
        }
        *self.best = Failure { number: self.best.number, case: Some(case), report, choices };
        true
    }

    fn out_of_budget(&self) -> bool {
        self.attempts >= SHRINK_ATTEMPTS || self.started.elapsed() > SHRINK_TIME
    }
}
