//! The four roles. An outside program fills one if `problem.toml` names it, and else the referee does.

use crate::ending::fault_of_role;
use crate::outside::OutsideProgram;
use crate::referee::{RefereeProcess, Request};
use crate::{CaseResult, Program, Setup};
use anyhow::Result;
use cf_project::{Fault, Ruling, Scratch};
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

/// A generated text, and the choices that made it. An outside generator has none to give.
pub type Generated = (String, Option<Vec<u64>>);

/// One run of the solution on a case.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Counted from 1.
    pub number: u64,
    pub input: &'a [u8],
    pub answer: Option<&'a str>,
}

pub struct Roles {
    pub setup: Setup,
    referee: Option<RefereeProcess>,
    borrowed_generator: Option<RefereeProcess>,
    scratch: Option<Scratch>,
}

impl Roles {
    pub fn new(setup: Setup) -> Self {
        let [referee, borrowed_generator] = [&setup.referee, &setup.borrowed_generator]
            .map(|path| path.as_deref().map(RefereeProcess::new));
        Self { setup, referee, borrowed_generator, scratch: None }
    }

    pub fn has(&mut self, role: Role) -> Ruling<bool> {
        let filled = self.referee_for(role).map_or(Ok(Vec::new()), RefereeProcess::roles)?;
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
    ) -> Ruling<Generated> {
        let generated: Ruling<Generated> = match self.outside(Role::Generator, true)? {
            Some(program) => program.generate(seed, large_turn.is_some()).map(|text| (text, None)),
            None => self.ask(Role::Generator, &Request::Generate { seed, choices, large_turn }),
        };
        generated.map_err(|fault| fault_of_role(Role::Generator, fault))
    }

    /// A fault keeps its own verdict, so that a slow brute force can be told from a broken one.
    pub fn solve(&mut self, input: &str, allowance: Duration) -> Ruling<String> {
        match self.outside(Role::BruteForce, true)? {
            Some(brute_force) => brute_force.solve(input, allowance),
            None => self.ask(Role::BruteForce, &Request::Solve { input: input.into(), allowance }),
        }
    }

    pub fn check(&mut self, solution: &Program, run: &Run, output: &[u8]) -> CaseResult {
        let mut check = || {
            if let Some(checker) = self.outside(Role::Checker, run.number == 1)? {
                return checker.check(run, output);
            }
            let (solution, input, output) = (solution.clone(), text(run.input), text(output));
            let answer: Option<String> = run.answer.map(str::to_owned);
            self.ask(Role::Checker, &Request::Check { solution, input, answer, output })
        };
        check().unwrap_or_else(|fault| fault_of_role("referee", fault).into())
    }

    pub fn interact(&mut self, solution: &Program, run: &Run) -> Ruling<CaseResult> {
        if let Some(interactor) = self.outside(Role::Interactor, run.number == 1)? {
            return interactor.interact(solution, run);
        }
        let request = Request::Interact { solution: solution.clone(), secret: text(run.input) };
        self.ask(Role::Interactor, &request).map_err(|fault| fault_of_role("referee", fault))
    }

    /// The input of another run, if the role asks for one. A referee restarts the solution itself.
    pub fn next_input(&mut self, role: Role, run: &Run, output: &[u8]) -> Ruling<Option<Vec<u8>>> {
        self.outside(role, false)?
            .map_or(Ok(None), |program| program.next_input(run.number, output))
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

    fn outside(&mut self, role: Role, is_new_case: bool) -> Result<Option<OutsideProgram<'_>>> {
        if !self.is_outside(role) {
            return Ok(None);
        }
        let folder: PathBuf = self.folder(&format!("{role:?}"), is_new_case)?;
        let Setup { outside, config, .. } = &self.setup;
        Ok(Some(OutsideProgram { role, program: &outside[&role], config, folder }))
    }

    fn referee_for(&mut self, role: Role) -> Option<&mut RefereeProcess> {
        let borrowed = self.borrowed_generator.as_mut().filter(|_| role == Role::Generator);
        borrowed.or(self.referee.as_mut())
    }

    fn ask<T: DeserializeOwned>(&mut self, role: Role, request: &Request) -> Ruling<T> {
        self.referee_for(role).ok_or_else(|| Fault::of_referee("there is none"))?.ask(request)
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
