//! One case, through all its runs: the solution, and then the answer or the roles that rule on it.

use crate::compare::{self, Rules};
use crate::ending::rule_on_code;
use crate::outside::Next;
use crate::program::{Launch, OUTPUT_LIMIT};
use crate::roles::{Roles, Run};
use crate::text::with_lf;
use crate::{Case, CaseResult, Role, Verdict, batch};
use anyhow::{Result, ensure};

/// Why a case is run.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// A case that nothing can check is an error.
    Verdict,
    /// A verdict if there can be one.
    Run,
    /// Only crashes and limits.
    Limits,
    /// Only crashes, each with a backtrace.
    Panics,
}

struct Trial<'a> {
    roles: &'a mut Roles,
    case: &'a Case,
    aim: Aim,
    is_played: bool,
    has_checker: bool,
}

pub fn run(roles: &mut Roles, case: &Case, aim: Aim) -> Result<CaseResult> {
    let (has_checker, has_interactor) =
        match [Role::Checker, Role::Interactor].map(|role| roles.has(role)) {
            [Ok(checker), Ok(interactor)] => (checker, interactor),
            [Err(fault), _] | [_, Err(fault)] => return Ok(Err(fault).into()),
        };
    let is_played: bool = matches!(case, Case::Secret(_)) || roles.is_outside(Role::Interactor);
    ensure!(
        has_interactor || !is_played,
        "the problem has no referee that plays .secret cases; name an interactor in problem.toml, \
         or start one with `cargo new-problem {} --add-referee interactor`",
        roles.setup.name
    );
    let can_check: bool = is_played || has_checker || case.answer().is_some();
    ensure!(
        can_check || aim != Aim::Verdict,
        "it has no .out file, and the problem has no checker"
    );

    let mut trial = Trial { roles, case, aim, is_played, has_checker };
    let (mut findings, mut next) = trial.run_once(1, with_lf(case.text()).as_bytes())?;
    for number in 2.. {
        let Some(input) = next else { break };
        let later: CaseResult;
        (later, next) = trial.run_once(number, &input)?;
        findings = findings.then_restarted(later);
    }
    ensure!(
        !findings.is_unchecked || aim != Aim::Verdict,
        "it has no .out or .ans file, and the checker needs one"
    );
    Ok(findings)
}

impl Trial<'_> {
    /// Also gives the input of the next run, if the checker or interactor asks for one.
    fn run_once(&mut self, number: u64, input: &[u8]) -> Result<(CaseResult, Option<Vec<u8>>)> {
        let run = Run { number, input, answer: self.case.answer() };
        let launch: Launch = self.launch(&run)?;
        let (findings, leader) = if self.is_played {
            (self.roles.interact(&launch, &run)?, Role::Interactor)
        } else {
            // The solution gets the sample's own line ends.
            let input: &[u8] = if number == 1 { self.case.text().as_bytes() } else { input };
            let solved: CaseResult =
                batch::solve(&launch, input, &self.roles.setup.config, rule_on_code)?;
            (self.check(&launch, &run, solved)?, Role::Checker)
        };
        if !findings.passed() {
            return Ok((findings, None));
        }
        // Only a testlib interactor leaves something for a checker.
        let is_testlib: bool =
            self.roles.is_outside(Role::Interactor) && !self.roles.setup.config.is_kattis();
        Ok(match self.roles.next(leader, &run, &findings.output)? {
            Next::End if is_testlib && self.has_checker => {
                (self.check(&launch, &run, findings)?, None)
            }
            Next::End => (findings, None),
            Next::Run(input) => (findings, Some(input)),
            Next::Failure(fault) => (findings.then(Err(fault).into()), None),
        })
    }

    fn launch(&mut self, run: &Run) -> Result<Launch> {
        let mut launch = Launch::new(&self.roles.setup.program);
        if self.aim == Aim::Panics {
            // A short backtrace gives its paths from the current folder.
            launch.variables = vec![("RUST_BACKTRACE".to_owned(), "full".to_owned())];
        }
        launch.output_limit = match run.answer.filter(|_| !self.is_played && !self.has_checker) {
            // Room for wide spacing and long decimals, but little enough to stop an endless loop early.
            Some(answer) => (1 << 20) + 2 * answer.len() + 32 * answer.split_whitespace().count(),
            None => OUTPUT_LIMIT.max(2 * run.input.len()),
        };
        // Room for a `dbg!` of every number that is read.
        launch.stderr_limit = launch.output_limit.max((4 << 20) + 64 * run.input.len());
        let config = &self.roles.setup.config;
        if config.input_file.is_some() || config.output_file.is_some() {
            launch.folder = Some(self.roles.folder("Solution", true)?);
        }
        Ok(launch)
    }

    /// Adds a ruling on the output to the findings of a run that ended well.
    fn check(&mut self, launch: &Launch, run: &Run, findings: CaseResult) -> Result<CaseResult> {
        let output: &[u8] = &findings.output;
        let ruled: Option<CaseResult> = if !findings.passed() {
            return Ok(findings);
        } else if !self.is_played && self.roles.setup.config.runs > Some(1) {
            // This checker also makes the next run's input, so it is asked always, and once.
            Some(self.roles.check(launch, run, output)?)
        } else if matches!(self.aim, Aim::Limits | Aim::Panics) {
            None
        } else if self.has_checker {
            self.ask_checker(launch, run, output)?
        } else {
            let (output, rules) = (String::from_utf8_lossy(output), Rules::of(&self.roles.setup));
            run.answer.map(|answer| compare::compare(answer, &output, rules))
        };
        Ok(findings
            .then(ruled.unwrap_or(CaseResult { is_unchecked: true, ..CaseResult::default() })))
    }

    /// It is `None` if the checker cannot rule without an answer.
    fn ask_checker(
        &mut self,
        launch: &Launch,
        run: &Run,
        output: &[u8],
    ) -> Result<Option<CaseResult>> {
        let ruled: CaseResult = self.roles.check(launch, run, output)?;
        if ruled.passed() || run.answer.is_some() || !self.roles.is_outside(Role::Checker) {
            return Ok(Some(ruled));
        }
        // It got an empty answer. If that was all that it minded, the output passes as its own answer.
        let own = String::from_utf8_lossy(output);
        let again: CaseResult =
            self.roles.check(launch, &Run { answer: Some(&own), ..*run }, output)?;
        Ok(match ruled.verdict() {
            _ if again.passed() => None,
            Verdict::RefereeFailed => Some(again),
            _ => Some(ruled),
        })
    }
}
