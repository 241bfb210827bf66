//! Judges a case on the judge's build, and runs it on the debug build for its overflow checks.

use crate::roles::Roles;
use crate::trial::{self, Aim};
use crate::{Case, CaseResult, Report, Setup, Verdict, checked};
use anyhow::Result;
use cf_project::threads::joined;
use std::thread;
use std::time::Duration;

/// How much slower than the judge's build the debug build may be.
const DEBUG_SLOWDOWN: u32 = 10;

pub struct Judge {
    pub(crate) roles: Roles,
    /// The same roles, around the debug build.
    pub(crate) debug: Option<Roles>,
}

impl Setup {
    pub fn judge(&self) -> Judge {
        let debug = self.debug_build.clone().map(|path| {
            let mut setup: Self = self.clone().with_solution(path);
            setup.program.limits.memory_bytes *= 2;
            Roles::new(setup)
        });
        Judge { roles: Roles::new(self.clone()), debug }
    }
}

impl Judge {
    /// An error means that the case cannot be judged with what the problem has.
    pub fn judge(&mut self, case: &Case) -> Result<Report> {
        Ok(self.examine(case, true)?.report())
    }

    /// Unless `needs_verdict`, a case that nothing can check is run all the same.
    pub fn examine(&mut self, case: &Case, needs_verdict: bool) -> Result<CaseResult> {
        self.try_for(case, if needs_verdict { Aim::Verdict } else { Aim::Run })
    }

    /// Adds what the checked build finds to the findings of a case that was judged without it. A judge
    /// with no such build runs its own again, which places a panic if it has line numbers.
    pub fn recheck(&mut self, case: &Case, findings: CaseResult) -> Result<CaseResult> {
        let roles: &mut Roles = self.debug.as_mut().unwrap_or(&mut self.roles);
        let limit: Duration = roles.setup.program.limits.time;
        if !is_cut_short(&findings) {
            roles.setup.program.limits.time *= DEBUG_SLOWDOWN;
        }
        let probe: Result<CaseResult> = trial::run(roles, case, Aim::Panics);
        roles.setup.program.limits.time = limit;
        Ok(checked::annotate(findings, &probe?, &roles.setup.root))
    }

    pub(crate) fn try_for(&mut self, case: &Case, aim: Aim) -> Result<CaseResult> {
        let Some(debug) = &mut self.debug else { return trial::run(&mut self.roles, case, aim) };
        // The two builds run side by side, unless the time is what is asked for.
        if aim == Aim::Limits {
            let findings: CaseResult = trial::run(&mut self.roles, case, aim)?;
            return self.recheck(case, findings);
        }
        let (findings, probe) = thread::scope(|scope| {
            let probe = scope.spawn(|| trial::run(debug, case, Aim::Panics));
            (trial::run(&mut self.roles, case, aim), joined(probe.join()))
        });
        let (findings, probe): (CaseResult, CaseResult) = (findings?, probe?);
        if probe.verdict() == Verdict::TimeLimit && !is_cut_short(&findings) {
            return self.recheck(case, findings);
        }
        Ok(checked::annotate(findings, &probe, &self.roles.setup.root))
    }
}

/// A run that a limit ended may be endless, so its slower build gets no more time.
fn is_cut_short(findings: &CaseResult) -> bool {
    matches!(findings.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit)
}
