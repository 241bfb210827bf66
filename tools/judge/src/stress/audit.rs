//! Tries the brute force on cases whose answers are known. A wrong one would save false samples.

use super::StressTest;
use crate::compare::{self, Rules};
use crate::program::Launch;
use crate::roles::{Made, Roles, Run};
use crate::text::with_lf;
use crate::{Case, CaseResult, Fault, Role, Verdict};
use anyhow::Result;
use std::time::{Duration, Instant};

/// No case is started after this long.
const BUDGET: Duration = Duration::from_secs(5);
/// It is halved after each case that is too slow, so that a few of them do not keep the rest out.
const FIRST_ALLOWANCE: Duration = Duration::from_millis(1500);
const LEAST_ALLOWANCE: Duration = Duration::from_millis(100);

/// What came of it. A case is given by its index.
#[non_exhaustive]
#[derive(Default)]
pub struct Audit {
    /// The cases that the brute force had too little time or memory for.
    pub too_large: Vec<usize>,
    pub failure: Option<(usize, CaseResult)>,
}

impl StressTest {
    /// Runs the brute force on those cases that have an answer, from the shortest, until it fails one.
    pub fn audit(&self, cases: &[Case]) -> Result<Audit> {
        let mut audit = Audit::default();
        let mut roles = Roles::new(self.setup.clone());
        let [has_brute_force, has_interactor] =
            [Role::BruteForce, Role::Interactor].map(|role| roles.has(role).unwrap_or(false));
        // What an interactor, or a checker of several runs, takes as an answer is no solution's output.
        if self.is_large || !has_brute_force || has_interactor || self.setup.config.runs > Some(1) {
            return Ok(audit);
        }
        let mut cases: Vec<(usize, &Case)> = cases.iter().enumerate().collect();
        cases.sort_by_key(|(_, case)| case.text().len());
        let deadline: Instant = Instant::now() + BUDGET;
        let mut allowance: Duration = FIRST_ALLOWANCE;
        for (index, case) in cases {
            let Some(answer) = case.answer() else { continue };
            if Instant::now() > deadline {
                audit.too_large.push(index);
                continue;
            }
            let input: String = with_lf(case.text());
            let findings: CaseResult = match roles.solve(&input, allowance)? {
                Made::Done(output) => rule_on(&mut roles, &input, answer, &output)?,
                Made::Failed(findings) => *findings,
            };
            if findings.has_role_overrun {
                audit.too_large.push(index);
                allowance = LEAST_ALLOWANCE.max(allowance / 2);
            } else if !findings.passed() {
                audit.failure = Some((index, blame(findings)));
                break;
            }
        }
        audit.too_large.sort_unstable();
        Ok(audit)
    }
}

fn rule_on(roles: &mut Roles, input: &str, answer: &str, output: &str) -> Result<CaseResult> {
    if !roles.has(Role::Checker).unwrap_or(false) {
        return Ok(compare::compare(answer, output, Rules::of(&roles.setup)));
    }
    let solution = Launch::new(&roles.setup.program);
    let mut check = |known: &str, output: &str| {
        let run = Run { number: 1, input: input.as_bytes(), answer: Some(known) };
        roles.check(&solution, &run, output.as_bytes())
    };
    let ruled: CaseResult = check(answer, output)?;
    // A brute force may give only what the checker needs to know, such as the best score. It is right if
    // the checker takes the sample's answer by it, and not by nothing.
    if !ruled.passed() && check(output, answer)?.passed() && !check("", answer)?.passed() {
        return Ok(CaseResult::default());
    }
    Ok(ruled)
}

fn blame(findings: CaseResult) -> CaseResult {
    let own = |fault: Fault| match fault.verdict {
        Verdict::RefereeFailed => fault,
        _ => Fault::of_role(&Role::BruteForce.to_string(), fault.reason),
    };
    CaseResult { fault: findings.fault.map(own), ..findings }
}
