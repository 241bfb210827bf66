//! Looks for a failing case with the problem's generator, and shrinks it.

mod brute_force;
mod choices;
mod shrink;

pub use choices::Stopped;

use crate::case_run::Goal;
use crate::program::ROLE_LIMITS;
use crate::roles::{Generated, fault_of_role};
use crate::{CaseResult, Judge, Role, Setup};
use cf_project::threads::joined;
use cf_project::{Case, Ruling};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

pub struct StressTest {
    pub setup: Setup,
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// Whether to make the largest cases, and judge only their crashes and limits.
    pub is_large: bool,
}

pub struct JudgedCase {
    /// Counted from 1. It depends on the seed alone, not on the number of cores.
    pub number: u64,
    /// Missing if the generator itself failed.
    pub case: Option<Case>,
    pub result: CaseResult,
    /// Missing if the generator is an outside program.
    choices: Option<Vec<u64>>,
}

impl StressTest {
    /// Runs cases until one fails, and returns that. `on_pass` gets the result of each other.
    pub fn run(&self, on_pass: impl Fn(&CaseResult) + Sync) -> Option<JudgedCase> {
        let (next, last) = (AtomicU64::new(1), AtomicU64::new(self.cases.unwrap_or(u64::MAX)));
        let started = Instant::now();
        let work = || {
            let mut judge: Judge = self.setup.judge();
            loop {
                let number: u64 = next.fetch_add(1, Relaxed);
                // The first case runs however little time there is.
                let is_late = number > 1 && self.time.is_some_and(|time| started.elapsed() >= time);
                if is_late || number > last.load(Relaxed) {
                    return None;
                }
                let judged: JudgedCase = match self.generate(&mut judge, number) {
                    Ok(generated) => self.judge(&mut judge, number, generated),
                    Err(fault) => {
                        JudgedCase { number, case: None, result: fault.into(), choices: None }
                    }
                };
                if !judged.result.passed() {
                    // Earlier cases still finish, so the first failure is always the same one.
                    last.fetch_min(number, Relaxed);
                    return Some(judged);
                }
                on_pass(&judged.result);
            }
        };
        // Large cases take turns: side by side they would slow one another down.
        let cores: usize = thread::available_parallelism().map_or(1, usize::from);
        let workers: usize = if self.is_large { 1 } else { cores };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            let failures = workers.into_iter().filter_map(|worker| joined(worker.join()));
            failures.min_by_key(|failure| failure.number)
        })
    }

    fn generate(&self, judge: &mut Judge, number: u64) -> Ruling<Generated> {
        // Mixed, so that runs with neighbouring seeds share no cases.
        let seed: u64 =
            fastrand::Rng::with_seed(self.seed).u64(..) ^ fastrand::Rng::with_seed(!number).u64(..);
        judge.generate(seed, Vec::new(), self.is_large.then_some(number))
    }

    fn judge(&self, judge: &mut Judge, number: u64, (input, choices): Generated) -> JudgedCase {
        let answer = self.needs_answers().then(|| judge.solve(&input, ROLE_LIMITS.time));
        let case: Case = match &answer {
            None if self.setup.has(Role::Interactor) => Case::Secret(input),
            _ => Case::Batch { input, answer: answer.clone().and_then(Result::ok) },
        };
        let result: CaseResult = match answer {
            Some(Err(fault)) => fault_of_role(Role::BruteForce, fault).into(),
            _ => judge.run(&case, if self.is_large { Goal::Limits } else { Goal::Verdict }),
        };
        JudgedCase { number, case: Some(case), result, choices }
    }

    /// Whether there is a brute force, and something that can use its answers.
    fn needs_answers(&self) -> bool {
        // A referee's interactor has no use for an answer. An outside one may have.
        let is_used: bool = match self.setup.has(Role::Interactor) {
            true => self.setup.is_outside(Role::Interactor),
            false => self.setup.has(Role::Checker) || !self.setup.config.several_answers,
        };
        self.setup.has(Role::BruteForce) && is_used && !self.is_large
    }
}
