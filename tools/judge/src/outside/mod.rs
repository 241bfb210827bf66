//! Outside programs in their roles, under the conventions of testlib and of Kattis.

mod dialogue;
mod testlib;

use crate::batch::{self, read, write};
use crate::ending::{expect_zero, fault_of_role};
use crate::program::OUTPUT_LIMIT;
use crate::roles::Run;
use crate::{CaseResult, Program, Role};
use anyhow::Result;
use cf_project::text::{ending_in_newline, with_lf};
use cf_project::{Config, Fault, Ruling, Verdict, wrong};
use std::fs;
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::time::Duration;

// The files that a checker or interactor is given, or writes, in its folder.
const INPUT: &str = "input.txt";
const OUTPUT: &str = "output.txt";
const ANSWER: &str = "answer.txt";
const FEEDBACK: &str = "feedback";

/// A program at work on one case.
pub struct OutsideProgram<'a> {
    pub role: Role,
    pub program: &'a Program,
    pub config: &'a Config,
    /// Its current folder. It lasts through all runs of the case.
    pub folder: PathBuf,
}

impl OutsideProgram<'_> {
    pub fn generate(&self, seed: u64, is_large: bool) -> Ruling<String> {
        // Small enough for a C++ `int`.
        let seed: String = (seed % 1_000_000_000).to_string();
        let arguments = [seed].into_iter().chain(is_large.then(|| "large".to_owned()));
        let program = Program { output_limit: 4 * OUTPUT_LIMIT, ..self.with_arguments(arguments) };
        printed_text(batch::run(&program, &[], expect_zero)?)
    }

    pub fn solve(&self, input: &str, allowance: Duration) -> Ruling<String> {
        let mut program: Program = self.with_arguments([]);
        program.limits.time = allowance;
        printed_text(batch::solve(&program, input.as_bytes(), self.config)?)
    }

    pub fn check(&self, run: &Run, output: &[u8]) -> Ruling<CaseResult> {
        let program: Program = self.prepare(run, output)?;
        let stdin: &[u8] = if self.config.is_kattis() { output } else { &[] };
        let ran: CaseResult = batch::run(&program, stdin, |code, stderr| self.rule(code, stderr))?;
        let fault: Option<Fault> = ran.fault.map(|fault| fault_of_role(self.role, fault));
        Ok(CaseResult { fault, message: self.feedback() + &ran.stderr, ..CaseResult::default() })
    }

    /// The result's output is what a testlib interactor wrote for the checker or the next run.
    pub fn interact(&self, solution: &Program, run: &Run) -> Ruling<CaseResult> {
        let mut result: CaseResult = dialogue::hold(solution, &self.prepare(run, &[])?, self)?;
        result.message.insert_str(0, &self.feedback());
        if !self.config.is_kattis() && result.passed() {
            result.output = read(&self.folder.join(OUTPUT))?;
        }
        Ok(result)
    }

    /// The input that follows the solution's run number `run`, if there is another run.
    pub fn next_input(&self, run: u64, output: &[u8]) -> Ruling<Option<Vec<u8>>> {
        let is_last: bool = run >= self.config.runs.unwrap_or(1);
        if !self.config.is_kattis() {
            return Ok((!is_last).then(|| output.to_vec()));
        }
        let file = self.folder.join(FEEDBACK).join("nextpass.in");
        if !file.exists() {
            return Ok(None);
        }
        if is_last {
            let next: u64 = run + 1;
            let cause = format!("it asks for run {next}; set `runs = {next}` in problem.toml");
            return Err(Fault::of_role(self.role, cause));
        }
        let input: Vec<u8> = read(&file)?;
        fs::remove_file(file).map_err(anyhow::Error::from)?;
        Ok(Some(input))
    }

    /// Writes the files of a checker or interactor, and names them in its arguments.
    fn prepare(&self, run: &Run, output: &[u8]) -> Result<Program> {
        write(&self.folder.join(INPUT), run.input)?;
        write(&self.folder.join(ANSWER), run.answer.unwrap_or_default().as_bytes())?;
        let path = |name: &str| self.folder.join(name).display().to_string();
        let files: [String; 3] = if self.config.is_kattis() {
            fs::create_dir_all(self.folder.join(FEEDBACK))?;
            [path(INPUT), path(ANSWER), format!("{}{MAIN_SEPARATOR}", path(FEEDBACK))]
        } else {
            write(&self.folder.join(OUTPUT), output)?;
            [INPUT, OUTPUT, ANSWER].map(path)
        };
        Ok(self.with_arguments(files.into_iter().chain(self.config.validator_args.clone())))
    }

    fn with_arguments(&self, arguments: impl IntoIterator<Item = String>) -> Program {
        let mut program = Program { folder: Some(self.folder.clone()), ..self.program.clone() };
        program.args.extend(arguments);
        program
    }

    fn rule(&self, code: i32, stderr: &str) -> Ruling {
        let role: Role = self.role;
        let rejection = || wrong(format!("the {role} rejects the output"));
        let is_kattis: bool = self.config.is_kattis();
        if let Some(is_scored) = testlib::scores(code, stderr).filter(|_| !is_kattis) {
            return if is_scored { Ok(()) } else { rejection() };
        }
        let cause: String = match (is_kattis, code) {
            // Python and Java end with testlib's status for a wrong answer when they crash.
            (_, 1) if stderr.contains("  File \"") || stderr.contains("Exception in thread") => {
                "it crashed".to_owned()
            }
            (false, 0) | (true, 42) => return Ok(()),
            (false, 1 | 2 | 7 | 8) | (true, 43) => return rejection(),
            (false, 3) => "it reports a fault of its own or of the case".to_owned(),
            (false, 42 | 43) => format!(
                "it ended with exit status {code}; add convention = \"kattis\" to problem.toml"
            ),
            (true, _) => format!("it ended with exit status {code}, not 42 or 43"),
            (false, _) => format!("it ended with exit status {code}"),
        };
        Err(Fault::of_role(role, cause))
    }

    fn feedback(&self) -> String {
        let files = ["judgemessage.txt", "judgeerror.txt"]
            .map(|name| self.folder.join(FEEDBACK).join(name));
        let texts = files.iter().filter_map(|file| fs::read(file).ok());
        texts.map(|text| String::from_utf8_lossy(&text).trim_end().to_owned() + "\n").collect()
    }
}

/// What a generator or brute force printed.
fn printed_text(result: CaseResult) -> Ruling<String> {
    match result.verdict() {
        Verdict::Accepted => {
            Ok(ending_in_newline(with_lf(&String::from_utf8_lossy(&result.output))))
        }
        verdict => Err(Fault::new(verdict, result.explanation())),
    }
}
