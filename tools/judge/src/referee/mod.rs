//! Referees. Each is a program of its own, so that a broken one harms nothing else. The judge sends it
//! one JSON request per line, and it runs the solution itself.

mod guard;
mod remote;
mod serve;

pub(crate) use guard::{catch_panic, off_the_clock};
pub(crate) use remote::Remote;

use crate::{Case, Program, Random, Ruling, Solution};
use serde::{Deserialize, Serialize};

type Checker = fn(&str, Option<&str>, &mut Solution) -> Ruling;

/// What a problem's referee can do. Name its functions, then call [`run`](Self::run):
///
/// ```ignore
/// fn main() {
///     Referee::new().generator(generate).brute_force(solve).run();
/// }
/// ```
#[derive(Clone, Copy, Default)]
#[must_use = "a referee does nothing until `run` is called"]
pub struct Referee {
    generator: Option<fn(&mut Random) -> String>,
    brute_force: Option<fn(&str) -> String>,
    checker: Option<Checker>,
    interactor: Option<fn(&str, &mut Solution) -> Ruling>,
}

impl Referee {
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a random input, or a random secret if there is an interactor.
    pub fn generator(self, generate: fn(&mut Random) -> String) -> Self {
        Self { generator: Some(generate), ..self }
    }

    /// Gives the right answer for an input.
    pub fn brute_force(self, solve: fn(&str) -> String) -> Self {
        Self { brute_force: Some(solve), ..self }
    }

    /// Rules on a finished run, given the input and the known answer, if any.
    pub fn checker(self, check: Checker) -> Self {
        Self { checker: Some(check), ..self }
    }

    /// Plays a secret case. For a run-twice problem it calls [`Solution::restart`] between the runs.
    pub fn interactor(self, play: fn(&str, &mut Solution) -> Ruling) -> Self {
        Self { interactor: Some(play), ..self }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Roles {
    pub generator: bool,
    pub brute_force: bool,
    pub checker: bool,
    pub interactor: bool,
}

/// Each request is answered by a `Ruling` of the type that it names.
#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// `Roles`.
    Describe,
    /// `Report`.
    Judge(Program, Case),
    /// The case's text and the choices that made it. The generator repeats `choices` first.
    Generate { seed: u64, choices: Vec<u64> },
    /// The brute force's answer.
    Solve(String),
}

/// Sets a reply apart from anything that the referee prints itself.
const REPLY_MARK: &str = "\u{1}reply ";
