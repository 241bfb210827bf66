//! Outside programs in their roles, under the conventions of testlib and of Kattis.

mod dialogue;
mod testlib;

use crate::batch::{self, read, write};
use crate::ending::expect_zero;
use crate::program::{Launch, OUTPUT_LIMIT};
use crate::{CaseResult, Fault, Program, Role, Ruling, wrong};
use anyhow::Result;
use cf_project::Config;
use std::fs;
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::time::Duration;

// The files that a checker or interactor is given, or writes, in its folder.
const INPUT: &str = "input.txt";
const OUTPUT: &str = "output.txt";
const ANSWER: &str = "answer.txt";
const FEEDBACK: &str = "feedback";

/// What follows a run of the solution that passed.
pub enum Next {
    End,
    /// Another run, on this input.
    Run(Vec<u8>),
    Failure(Fault),
}

/// A program at work on one case.
pub struct Outside<'a> {
    pub role: Role,
    pub program: &'a Program,
    pub config: &'a Config,
    /// Its current folder. It lasts through all runs of the case.
    pub folder: PathBuf,
}

impl Outside<'_> {
    pub fn generate(&self, seed: u64, is_large: bool) -> CaseResult {
        // Small enough for a C++ `int`.
        let seed: String = (seed % 1_000_000_000).to_string();
        let arguments = [seed].into_iter().chain(is_large.then(|| "large".to_owned()));
        let launch = Launch { output_limit: 4 * OUTPUT_LIMIT, ..self.launch(arguments) };
        batch::run(&launch, &[], rule_on_own_code).of_role(self.role)
    }

    pub fn solve(&self, input: &str, allowance: Duration) -> Result<CaseResult> {
        let mut launch: Launch = self.launch([]);
        launch.program.limits.time = allowance;
        let run: CaseResult =
            batch::solve(&launch, input.as_bytes(), self.config, rule_on_own_code)?;
        Ok(run.of_role(self.role))
    }

    pub fn check(&self, input: &[u8], answer: Option<&str>, output: &[u8]) -> Result<CaseResult> {
        let launch: Launch = self.prepare(input, answer, output)?;
        let stdin: &[u8] = if self.config.is_kattis() { output } else { &[] };
        let run: CaseResult = batch::run(&launch, stdin, |code, stderr| self.rule(code, stderr));
        let CaseResult { fault, message, .. } = run.of_role(self.role);
        Ok(CaseResult { fault, message: self.feedback() + &message, ..CaseResult::default() })
    }

    /// The output of the findings is what a testlib interactor wrote for the checker or the next run.
    pub fn interact(
        &self,
        solution: &Launch,
        input: &[u8],
        answer: Option<&str>,
    ) -> Result<CaseResult> {
        let mut findings: CaseResult =
            dialogue::hold(solution, &self.prepare(input, answer, &[])?, self);
        findings.message.insert_str(0, &self.feedback());
        if !self.config.is_kattis() && findings.passed() {
            findings.output = read(&self.folder.join(OUTPUT))?;
        }
        Ok(findings)
    }

    /// What follows the solution's run number `run`.
    pub fn next(&self, run: u64, output: &[u8]) -> Result<Next> {
        let is_last: bool = run >= self.config.runs.unwrap_or(1);
        if !self.config.is_kattis() {
            return Ok(if is_last { Next::End } else { Next::Run(output.to_vec()) });
        }
        let file = self.folder.join(FEEDBACK).join("nextpass.in");
        if !file.exists() {
            return Ok(Next::End);
        }
        if is_last {
            let number: u64 = run + 1;
            let cause = format!("it asks for run {number}; set `runs = {number}` in problem.toml");
            return Ok(Next::Failure(self.failure(cause)));
        }
        let input: Vec<u8> = read(&file)?;
        fs::remove_file(file)?;
        Ok(Next::Run(input))
    }

    /// Writes the files of a checker or interactor, and names them in its arguments.
    fn prepare(&self, input: &[u8], answer: Option<&str>, output: &[u8]) -> Result<Launch> {
        write(&self.folder.join(INPUT), input)?;
        write(&self.folder.join(ANSWER), answer.unwrap_or_default().as_bytes())?;
        let path = |name: &str| self.folder.join(name).display().to_string();
        let files: [String; 3] = if self.config.is_kattis() {
            fs::create_dir_all(self.folder.join(FEEDBACK))?;
            [path(INPUT), path(ANSWER), format!("{}{MAIN_SEPARATOR}", path(FEEDBACK))]
        } else {
            write(&self.folder.join(OUTPUT), output)?;
            [INPUT, OUTPUT, ANSWER].map(path)
        };
        Ok(self.launch(files.into_iter().chain(self.config.validator_args.clone())))
    }

    fn launch(&self, arguments: impl IntoIterator<Item = String>) -> Launch {
        let mut launch = Launch { folder: Some(self.folder.clone()), ..Launch::new(self.program) };
        launch.program.args.extend(arguments);
        launch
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
        Err(self.failure(cause))
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::of_role(&self.role.to_string(), cause)
    }

    fn feedback(&self) -> String {
        let files = ["judgemessage.txt", "judgeerror.txt"]
            .map(|name| self.folder.join(FEEDBACK).join(name));
        let texts = files.iter().filter_map(|file| fs::read(file).ok());
        texts.map(|text| String::from_utf8_lossy(&text).trim_end().to_owned() + "\n").collect()
    }
}

/// A generator or brute force must end with status 0.
fn rule_on_own_code(code: i32, stderr: &str) -> Ruling {
    expect_zero("it", code, stderr)
}
