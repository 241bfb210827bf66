//! One case on one program, through all its runs: the solution, and then the answer or the roles that
//! rule on it.

use crate::compare::{Rules, compare};
use crate::program::OUTPUT_LIMIT;
use crate::roles::{Roles, Run};
use crate::{CaseResult, Program, Role, batch};
use cf_project::text::{ending_in_newline, with_lf};
use cf_project::{Case, Ruling, Verdict};

/// Why a case is run.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// A verdict, if anything can give one.
    Verdict,
    /// Only crashes and limits.
    Limits,
}

struct CaseRun<'a> {
    roles: &'a mut Roles,
    program: &'a Program,
    goal: Goal,
    is_played: bool,
    has_checker: bool,
}

pub fn run(roles: &mut Roles, program: &Program, case: &Case, goal: Goal) -> CaseResult {
    let is_played: bool = matches!(case, Case::Secret(_)) || roles.is_outside(Role::Interactor);
    let ran: Ruling<CaseResult> = roles.has(Role::Checker).and_then(|has_checker| {
        CaseRun { roles, program, goal, is_played, has_checker }.run_all(case)
    });
    ran.unwrap_or_else(CaseResult::from)
}

impl CaseRun<'_> {
    fn run_all(&mut self, case: &Case) -> Ruling<CaseResult> {
        // However the sample was saved, the solution gets the whole lines that a judge gives.
        let text: String = with_lf(case.text());
        let is_whole: bool = self.is_played || text.is_empty();
        let mut input: Vec<u8> = if is_whole { text } else { ending_in_newline(text) }.into_bytes();
        let mut result = CaseResult::default();
        for number in 1.. {
            let run = Run { number, input: &input, answer: case.answer() };
            let (latest, next): (CaseResult, Option<Vec<u8>>) = self.run_once(&run)?;
            result = if number == 1 { latest } else { result.then_restarted(latest) };
            let Some(next) = next else { break };
            input = next;
        }
        Ok(result)
    }

    /// Also gives the input of the next run, if the checker or interactor asks for one.
    fn run_once(&mut self, run: &Run) -> Ruling<(CaseResult, Option<Vec<u8>>)> {
        let program: Program = self.program_for(run)?;
        let (result, leader): (CaseResult, Role) = if self.is_played {
            (self.roles.interact(&program, run)?, Role::Interactor)
        } else {
            let solved: CaseResult = batch::solve(&program, run.input, &self.roles.setup.config)?;
            (self.check(&program, run, solved), Role::Checker)
        };
        if !result.passed() {
            return Ok((result, None));
        }
        // Only a testlib interactor leaves something for a checker.
        let is_testlib: bool =
            self.roles.is_outside(Role::Interactor) && !self.roles.setup.config.is_kattis();
        Ok(match self.roles.next_input(leader, run, &result.output) {
            Ok(None) if is_testlib && self.has_checker => (self.check(&program, run, result), None),
            Ok(next) => (result, next),
            Err(fault) => (result.then(fault.into()), None),
        })
    }

    fn program_for(&mut self, run: &Run) -> Ruling<Program> {
        let mut program: Program = self.program.clone();
        let config = &self.roles.setup.config;
        let is_compared: bool = !self.is_played && !self.has_checker && !config.several_answers;
        program.output_limit = match run.answer.filter(|_| is_compared) {
            // Room for wide spacing and long decimals, but little enough to stop an endless loop early.
            Some(answer) => (1 << 20) + 2 * answer.len() + 32 * answer.split_whitespace().count(),
            None => OUTPUT_LIMIT.max(2 * run.input.len()),
        };
        // Room for a `dbg!` of every number that is read.
        program.stderr_limit = program.output_limit.max((4 << 20) + 64 * run.input.len());
        if config.input_file.is_some() || config.output_file.is_some() {
            program.folder = Some(self.roles.folder("Solution", true)?);
        }
        Ok(program)
    }

    /// Adds a ruling on the output to the result of a run that ended well.
    fn check(&mut self, program: &Program, run: &Run, result: CaseResult) -> CaseResult {
        let (output, config): (&[u8], _) = (&result.output, &self.roles.setup.config);
        let ruled: Option<CaseResult> = if !result.passed() {
            return result;
        } else if !self.is_played && config.runs > Some(1) {
            // This checker also makes the next run's input, so it is asked always, and once.
            Some(self.roles.check(program, run, output))
        } else if self.goal == Goal::Limits {
            None
        } else if self.has_checker {
            self.ask_checker(program, run, output)
        } else {
            let answer: Option<&str> = run.answer.filter(|_| !config.several_answers);
            answer
                .map(|answer| compare(answer, &String::from_utf8_lossy(output), Rules::of(config)))
        };
        result.then(ruled.unwrap_or(CaseResult { is_unchecked: true, ..CaseResult::default() }))
    }

    /// It is `None` if the checker cannot rule without an answer.
    fn ask_checker(&mut self, program: &Program, run: &Run, output: &[u8]) -> Option<CaseResult> {
        let ruled: CaseResult = self.roles.check(program, run, output);
        if ruled.passed() || run.answer.is_some() || !self.roles.is_outside(Role::Checker) {
            return Some(ruled);
        }
        // It got an empty answer. If that was all that it minded, the output passes as its own answer.
        let own = String::from_utf8_lossy(output);
        let again: CaseResult =
            self.roles.check(program, &Run { answer: Some(&own), ..*run }, output);
        match ruled.verdict() {
            _ if again.passed() => None,
            Verdict::RefereeFailed => Some(again),
            _ => Some(ruled),
        }
    }
}
