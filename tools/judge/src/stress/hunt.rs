//! Generates and judges cases until one fails.

use super::{Failure, Outcome};
use crate::program::ROLE_LIMITS;
use crate::roles::{Generated, Made};
use crate::trial::Aim;
use crate::{Case, CaseResult, Judge, Role, Setup};
use anyhow::Result;
use cf_project::threads::joined;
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

pub(super) enum Tried {
    Passed(Case, CaseResult),
    Failed(Failure),
}

/// Hands out the numbers of the cases to the workers.
struct Numbers {
    taken: AtomicU64,
    last: AtomicU64,
    deadline: Option<Instant>,
}

impl Numbers {
    /// The first case runs however little time there is.
    fn take(&self) -> Option<u64> {
        let number: u64 = self.taken.fetch_add(1, Relaxed) + 1;
        let is_late: bool = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        (number <= self.last.load(Relaxed) && (number == 1 || !is_late)).then_some(number)
    }

    /// Earlier cases still finish, so the first failure is always the same one.
    fn end_at(&self, number: u64) {
        self.last.fetch_min(number, Relaxed);
    }
}

impl StressTest {
    /// Whether a role is filled. A referee that cannot say counts for all, and fails on the first case.
    pub fn has(&self, role: Role) -> bool {
        self.setup.judge().roles.has(role).unwrap_or(true)
    }

    /// Runs cases until one fails. `on_pass` gets each that does not, with its number.
    pub fn run(&self, on_pass: impl Fn(u64, &Case, &CaseResult) + Sync) -> Result<Outcome> {
        anyhow::ensure!(self.has(Role::Generator), "the referee has no generator");
        let numbers = Numbers {
            taken: AtomicU64::new(0),
            last: AtomicU64::new(self.cases.unwrap_or(u64::MAX)),
            deadline: self.time.and_then(|time| Instant::now().checked_add(time)),
        };
        let passed = AtomicU64::new(0);
        let work = || -> Result<Option<Failure>> {
            let mut judge: Judge = self.setup.judge();
            while let Some(number) = numbers.take() {
                match self.try_number(&mut judge, number).inspect_err(|_| numbers.end_at(number))? {
                    Tried::Passed(case, findings) => {
                        passed.fetch_add(1, Relaxed);
                        on_pass(number, &case, &findings);
                    }
                    Tried::Failed(failure) => {
                        numbers.end_at(number);
                        return Ok(Some(failure));
                    }
                }
            }
            Ok(None)
        };
        // Large cases take turns: side by side they would slow one another down.
        let cores: usize = thread::available_parallelism().map_or(1, usize::from);
        let workers: usize = if self.is_large { 1 } else { cores };
        let failures: Vec<Option<Failure>> = thread::scope(|scope| {
            let workers: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            workers.into_iter().map(|worker| joined(worker.join())).collect::<Result<_>>()
        })?;
        Ok(match failures.into_iter().flatten().min_by_key(|failure| failure.number) {
            Some(failure) => Outcome::Failed(Box::new(failure)),
            None => Outcome::Passed { cases: passed.into_inner() },
        })
    }

    pub(super) fn generate(&self, judge: &mut Judge, number: u64) -> Result<Made<Generated>> {
        // Mixed, so that runs with neighbouring seeds share no cases.
        let seed: u64 =
            fastrand::Rng::with_seed(self.seed).u64(..) ^ fastrand::Rng::with_seed(!number).u64(..);
        judge.roles.generate(seed, Vec::new(), self.is_large.then_some(number))
    }

    fn try_number(&self, judge: &mut Judge, number: u64) -> Result<Tried> {
        match self.generate(judge, number)? {
            Made::Done(generated) => self.try_case(judge, number, generated),
            Made::Failed(findings) => {
                Ok(Tried::Failed(Failure::new(number, None, *findings, None)))
            }
        }
    }

    pub(super) fn try_case(
        &self,
        judge: &mut Judge,
        number: u64,
        (text, choices): Generated,
    ) -> Result<Tried> {
        let (case, findings) = self.judge_text(judge, text)?;
        Ok(if findings.passed() {
            Tried::Passed(case, findings)
        } else {
            Tried::Failed(Failure::new(number, Some(case), findings, choices))
        })
    }

    fn judge_text(&self, judge: &mut Judge, input: String) -> Result<(Case, CaseResult)> {
        let [is_played, has_brute_force] =
            [Role::Interactor, Role::BruteForce].map(|role| judge.roles.has(role).unwrap_or(false));
        // A referee's interactor has no use for an answer. An outside one may have.
        let wants_answer: bool = !is_played || judge.roles.is_outside(Role::Interactor);
        let case: Case = if has_brute_force && wants_answer && !self.is_large {
            match judge.roles.solve(&input, ROLE_LIMITS.time)? {
                Made::Done(answer) => Case::Batch { input, answer: Some(answer) },
                Made::Failed(findings) => {
                    return Ok((Case::Batch { input, answer: None }, *findings));
                }
            }
        } else if is_played {
            Case::Secret(input)
        } else {
            Case::Batch { input, answer: None }
        };
        let findings: CaseResult =
            judge.try_for(&case, if self.is_large { Aim::Limits } else { Aim::Run })?;
        Ok((case, findings))
    }
}
