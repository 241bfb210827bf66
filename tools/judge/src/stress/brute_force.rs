//! Tries the brute force on cases whose answers are known. A wrong one would save false samples.

use super::StressTest;
use crate::compare::{Rules, compare};
use crate::roles::{Roles, Run};
use crate::{CaseResult, Judge, Program, Role};
use cf_project::text::with_lf;
use cf_project::{Case, Fault, Verdict};
use std::time::{Duration, Instant};

/// No case is started after this long.
const BUDGET: Duration = Duration::from_secs(5);
/// It is halved after each case that is too slow, so that a few of them do not keep the rest out.
const FIRST_ALLOWANCE: Duration = Duration::from_millis(1500);
const LEAST_ALLOWANCE: Duration = Duration::from_millis(100);

/// A case is given by its index.
#[derive(Default)]
pub struct BruteForceCheck {
    /// The cases that the brute force had too little time or memory for.
    pub too_large: Vec<usize>,
    pub failure: Option<(usize, CaseResult)>,
}

impl StressTest {
    /// Runs the brute force on those cases that have an answer, from the shortest, until it fails one.
    pub fn check_brute_force(&self, cases: &[Case]) -> BruteForceCheck {
        let mut check = BruteForceCheck::default();
        let mut judge: Judge = self.setup.judge();
        // What an interactor, or a checker of several runs, takes as an answer is no solution's output.
        let is_played: bool = judge.roles.is_outside(Role::Interactor);
        if !self.needs_answers(&mut judge) || is_played || self.setup.config.runs > Some(1) {
            return check;
        }
        let mut cases: Vec<(usize, &Case)> = cases.iter().enumerate().collect();
        cases.sort_by_key(|(_, case)| case.text().len());
        let deadline: Instant = Instant::now() + BUDGET;
        let mut allowance: Duration = FIRST_ALLOWANCE;
        for (index, case) in cases {
            let Some(answer) = case.answer() else { continue };
            if Instant::now() > deadline {
                check.too_large.push(index);
                continue;
            }
            let input: String = with_lf(case.text());
            let mut result: CaseResult = match judge.roles.solve(&input, allowance) {
                Ok(output) => rule_on(&mut judge.roles, &input, answer, &output),
                Err(fault) => fault.into(),
            };
            match result.verdict() {
                Verdict::Accepted => continue,
                Verdict::TimeLimit | Verdict::MemoryLimit => {
                    check.too_large.push(index);
                    allowance = LEAST_ALLOWANCE.max(allowance / 2);
                    continue;
                }
                Verdict::RefereeFailed => {}
                _ => result.fault = Some(Fault::of_role(Role::BruteForce, result.reason())),
            }
            check.failure = Some((index, result));
            break;
        }
        check.too_large.sort_unstable();
        check
    }
}

fn rule_on(roles: &mut Roles, input: &str, answer: &str, output: &str) -> CaseResult {
    if !roles.has(Role::Checker).unwrap_or(false) {
        return compare(answer, output, Rules::of(&roles.setup.config));
    }
    let solution: Program = roles.setup.program.clone();
    let mut check = |known: &str, output: &str| {
        let run = Run { number: 1, input: input.as_bytes(), answer: Some(known) };
        roles.check(&solution, &run, output.as_bytes())
    };
    let ruled: CaseResult = check(answer, output);
    // A brute force may give only what the checker needs to know, such as the best score. It is right if
    // the checker takes the sample's answer by it, and not by nothing.
    if !ruled.passed() && check(output, answer).passed() && !check("", answer).passed() {
        return CaseResult::default();
    }
    ruled
}
