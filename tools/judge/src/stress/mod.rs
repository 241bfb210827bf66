//! Hunts for a failing case with the problem's generator, and shrinks it.

mod audit;
mod hunt;
pub(crate) mod random;
mod reduce;
mod shrink;

pub use crate::compat::Stress;
pub use audit::Audit;
pub use hunt::StressTest;
pub use reduce::Shrunk;

use crate::{Case, CaseResult, Report};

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
    pub findings: CaseResult,
    /// Missing if the generator is an outside program.
    choices: Option<Vec<u64>>,
}

impl Failure {
    fn new(
        number: u64,
        case: Option<Case>,
        findings: CaseResult,
        choices: Option<Vec<u64>>,
    ) -> Self {
        Self { number, case, report: findings.report(), findings, choices }
    }
}
