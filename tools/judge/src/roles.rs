//! The four roles. An outside program fills one if `problem.toml` names it, and else the referee does.

use crate::outside::{Next, Outside};
use crate::program::Launch;
use crate::referee::{Remote, Request};
use crate::text::{ending_in_newline, with_lf};
use crate::{CaseResult, Fault, Ruling, Setup};
use anyhow::Result;
use cf_project::Scratch;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    Generator,
    BruteForce,
    Checker,
    Interactor,
}

impl Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Generator => "generator",
            Self::BruteForce => "brute force",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        })
    }
}

/// How a generator's or brute force's work ended.
pub enum Made<T> {
    Done(T),
    Failed(Box<CaseResult>),
}

/// A generated text, and the choices that made it. An outside generator has none to give.
pub type Generated = (String, Option<Vec<u64>>);

pub struct Roles {
    pub setup: Setup,
    referee: Option<Remote>,
    /// The roles of the problem whose generator this one uses.
    lender: Option<Box<Roles>>,
    scratch: Option<Scratch>,
}

impl Roles {
    pub fn new(setup: Setup) -> Self {
        let lender = setup.lender.as_deref().map(|lender| Box::new(Self::new(lender.clone())));
        Self { referee: setup.referee.as_deref().map(Remote::new), lender, scratch: None, setup }
    }

    pub fn has(&mut self, role: Role) -> Ruling<bool> {
        if let (Role::Generator, Some(lender)) = (role, &mut self.lender) {
            return lender.has(role);
        }
        let filled: Vec<Role> = self.referee.as_mut().map_or(Ok(Vec::new()), Remote::roles)?;
        Ok(self.is_outside(role) || filled.contains(&role))
    }

    pub fn is_outside(&self, role: Role) -> bool {
        self.setup.outside.contains_key(&role)
    }

    /// A referee repeats `choices` before it draws from `seed`. Large cases are numbered by `large_turn`.
    pub fn generate(
        &mut self,
        seed: u64,
        choices: Vec<u64>,
        large_turn: Option<u64>,
    ) -> Result<Made<Generated>> {
        if let Some(lender) = &mut self.lender {
            return lender.generate(seed, choices, large_turn);
        }
        let Some(generator) = self.outside(Role::Generator, true)? else {
            return Ok(self.make(&Request::Generate { seed, choices, large_turn }));
        };
        Ok(match text_of(generator.generate(seed, large_turn.is_some())) {
            Made::Done(text) => Made::Done((text, None)),
            Made::Failed(findings) => Made::Failed(findings),
        })
    }

    pub fn solve(&mut self, input: &str, allowance: Duration) -> Result<Made<String>> {
        Ok(match self.outside(Role::BruteForce, true)? {
            Some(brute_force) => text_of(brute_force.solve(input, allowance)?),
            None => self.make(&Request::Solve { input: input.to_owned(), allowance }),
        })
    }

    pub fn check(&mut self, solution: &Launch, run: &Run, output: &[u8]) -> Result<CaseResult> {
        if let Some(checker) = self.outside(Role::Checker, run.number == 1)? {
            return checker.check(run.input, run.answer, output);
        }
        let (input, output) = (text(run.input), text(output));
        let answer: Option<String> = run.answer.map(str::to_owned);
        Ok(self.rule(&Request::Check { solution: solution.clone(), input, answer, output }))
    }

    pub fn interact(&mut self, solution: &Launch, run: &Run) -> Result<CaseResult> {
        if let Some(interactor) = self.outside(Role::Interactor, run.number == 1)? {
            return interactor.interact(solution, run.input, run.answer);
        }
        Ok(self.rule(&Request::Interact { solution: solution.clone(), secret: text(run.input) }))
    }

    /// Whether the role asks for another run. A referee restarts the solution itself.
    pub fn next(&mut self, role: Role, run: &Run, output: &[u8]) -> Result<Next> {
        self.outside(role, false)?.map_or(Ok(Next::End), |program| program.next(run.number, output))
    }

    /// A scratch folder. None is claimed for a problem that needs none.
    pub fn folder(&mut self, name: &str, is_emptied: bool) -> Result<PathBuf> {
        let scratch: &Scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => none.insert(Scratch::new(&self.setup.work_folder)?),
        };
        let path: PathBuf = scratch.path().join(name);
        if is_emptied || !path.exists() { scratch.fresh(name) } else { Ok(path) }
    }

    /// The role's outside program, if it has one.
    fn outside(&mut self, role: Role, is_new_case: bool) -> Result<Option<Outside<'_>>> {
        if !self.is_outside(role) {
            return Ok(None);
        }
        let folder: PathBuf = self.folder(&format!("{role:?}"), is_new_case)?;
        let Setup { outside, config, .. } = &self.setup;
        Ok(Some(Outside { role, program: &outside[&role], config, folder }))
    }

    fn make<T: DeserializeOwned>(&mut self, request: &Request) -> Made<T> {
        let referee = self.referee.as_mut().ok_or_else(|| Fault::of_referee("there is none"));
        match referee.and_then(|referee| referee.ask(request)) {
            Ok(value) => Made::Done(value),
            Err(fault) => Made::Failed(Box::new(CaseResult::from(Err(fault)).of_role("referee"))),
        }
    }

    fn rule(&mut self, request: &Request) -> CaseResult {
        match self.make(request) {
            Made::Done(findings) => findings,
            Made::Failed(findings) => *findings,
        }
    }
}

/// One run of the solution on a case.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Counted from 1.
    pub number: u64,
    pub input: &'a [u8],
    pub answer: Option<&'a str>,
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn text_of(findings: CaseResult) -> Made<String> {
    if findings.passed() {
        Made::Done(ending_in_newline(with_lf(&String::from_utf8_lossy(&findings.output))))
    } else {
        Made::Failed(Box::new(CaseResult { output: Vec::new(), ..findings }))
    }
}
