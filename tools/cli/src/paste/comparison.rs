//! Runs the samples on a compiled paste as the judge would, and holds it to the tested build.

use super::outcome::{Checks, Reason};
use super::{BuiltPaste, Draft};
use crate::display::{self, say, warn};
use crate::explain::{self, Detail};
use crate::judging::SampleRun;
use anyhow::{Result, bail};
use cf_judge::{CaseResult, Judge, Machine, Setup};
use cf_project::text::{clip, with_lf};
use cf_project::{Case, Config, Problem, Profile, Project, Scratch, Verdict};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Two elements of a `HashSet` keep their order this many times once in a million.
const RERUNS: u32 = 20;
/// A slow solution gets fewer reruns, but no fewer than this.
const LEAST_RERUNS: u32 = 2;
const RERUN_TIME: Duration = Duration::from_secs(3);

/// Why the paste and the tested build did not agree on a sample.
enum Cause {
    Chance,
    /// The tested build fails by a check that no build for a judge has.
    Checks,
    /// The judge's limit, machine or flag, in words.
    Judge(String),
    /// Nothing explains it: the paste is another program.
    Unknown,
}

pub struct Comparison<'a> {
    pub problem: &'a Problem,
    pub setup: &'a Setup,
    pub draft: &'a Draft,
    pub paste: &'a BuiltPaste,
    /// The paste as built with no `ONLINE_JUDGE`, once a difference has had to be explained.
    pub without_flag: OnceCell<Option<(PathBuf, Scratch)>>,
}

impl Comparison<'_> {
    pub fn run(&self, checks: &mut Checks) {
        let mut judge: Judge = self.judge(&self.paste.executable, self.setup.judges_machine());
        let mut is_quiet: bool = true;
        for run in &checks.runs {
            let pasted: CaseResult = match examine(&mut judge, &run.case) {
                Ok(pasted) => pasted,
                Err(error) => {
                    warn(format!("the paste could not be run on {}: {error:#}", run.name));
                    checks.not_run += 1;
                    continue;
                }
            };
            checks.pasted.add(&pasted);
            if is_quiet && pasted.passed() && !pasted.stderr.trim().is_empty() {
                is_quiet = false;
                warn(format!(
                    "the paste writes to stderr on {}, which costs time on the judge; use debug!, \
                     or put debug output behind #[cfg(feature = \"local\")]",
                    run.name
                ));
            }
            if !agree(&pasted, &run.result) {
                checks.reasons.extend(self.reason(run, &pasted, &mut judge));
            }
        }
    }

    /// A sample that the tested build fails is a reason already.
    fn reason(&self, run: &SampleRun, pasted: &CaseResult, judge: &mut Judge) -> Option<Reason> {
        let (name, tested) = (&run.name, &run.result);
        let what: String = match pasted.passed() {
            true => format!("the paste's output on {name} is not the cargo build's"),
            false => format!("the paste gets {} on {name}", pasted.verdict()),
        };
        let chance = "its output varies from run to run, as with the order of a HashSet or HashMap";
        let reason: Reason = match self.cause(run, pasted, judge) {
            Cause::Unknown => {
                let text = format!("the paste is not the program that you tested, as {name} shows");
                Reason::new(&text).firm()
            }
            Cause::Checks => return None,
            _ if pasted.passed() && !tested.passed() => return None,
            Cause::Chance if pasted.passed() => {
                warn(format!("on {name}, {chance}; the judge may get any of them"));
                return None;
            }
            Cause::Chance => Reason::new(&format!("{what}: {chance}")),
            Cause::Judge(cause) => Reason::new(&format!("{what}: {cause}")),
        };
        say(format!("the paste on {}/{name}  {}", self.problem.name, explain::headline(pasted)));
        display::say_indented(&match tested.passed() && !pasted.passed() {
            true => explain::details(&run.case, pasted, Detail::Brief),
            false => describe_difference(pasted, tested),
        });
        Some(reason)
    }

    /// Takes away one thing at a time that sets the paste's run apart from the tested build's.
    fn cause(&self, run: &SampleRun, pasted: &CaseResult, judge: &mut Judge) -> Cause {
        let (case, tested) = (&run.case, &run.result);
        if [pasted.verdict(), tested.verdict()].contains(&Verdict::TimeLimit) {
            let verb: &str =
                if pasted.verdict() == Verdict::TimeLimit { "keeps to" } else { "exceeds" };
            return Cause::Judge(format!("the cargo build {verb} the time limit"));
        } else if varies(case, tested, &mut self.setup.judge(), judge) {
            return Cause::Chance;
        }
        let run_on = |program: &Path, machine: Machine| {
            examine(&mut self.judge(program, machine), case).ok()
        };
        let project: &Project = &self.draft.crates.project;
        let cargo = project.cargo(Profile::Release).with_stack(self.setup.program.stack_bytes);
        let without_checks = || Some(cargo.solution(self.problem).ok()?.executable);
        let release: Option<PathBuf> = if tested.passed() { None } else { without_checks() };
        let unchecked = release.and_then(|program| run_on(&program, Machine::LOCAL));
        let is_like_cargo = |run: &CaseResult| {
            agree(run, tested) || unchecked.as_ref().is_some_and(|other| agree(run, other))
        };
        if is_like_cargo(pasted) {
            return Cause::Checks;
        }
        for (machine, cause) in self.milder_machines() {
            if run_on(&self.paste.executable, machine).is_some_and(|run| is_like_cargo(&run)) {
                return Cause::Judge(cause);
            }
        }
        match self.without_flag().and_then(|program| run_on(program, Machine::LOCAL)) {
            Some(run) if is_like_cargo(&run) => {
                Cause::Judge("ONLINE_JUDGE is set there".to_owned())
            }
            _ => Cause::Unknown,
        }
    }

    /// The judge's machine with one more of its traits taken away each time, and that trait in words.
    fn milder_machines(&self) -> Vec<(Machine, String)> {
        let config: &Config = &self.setup.config;
        let (mut machine, mut milder) = (self.setup.judges_machine(), Vec::new());
        if std::mem::take(&mut machine.has_only_named_files) {
            let files: Vec<&str> =
                config.input_file.iter().chain(&config.output_file).map(String::as_str).collect();
            let files: String = files.join(" and ");
            milder.push((machine, format!("the judge uses {files}, in place of stdin or stdout")));
        }
        if std::mem::take(&mut machine.counts_committed_memory) {
            milder.push((machine, "the judge counts memory that is never touched".to_owned()));
        }
        if std::mem::take(&mut machine.has_crlf) {
            milder.push((machine, "the judge's input has CRLF (\\r\\n) line ends".to_owned()));
        }
        milder
    }

    fn judge(&self, program: &Path, machine: Machine) -> Judge {
        self.setup.judge_paste(program.to_owned(), machine)
    }

    fn without_flag(&self) -> Option<&Path> {
        let build = || {
            let folder = Scratch::new(&self.draft.crates.project.work_folder()).ok()?;
            let stack_bytes: u64 = self.setup.program.stack_bytes;
            Some((self.draft.bundle.compile(folder.path(), None, stack_bytes).ok()?, folder))
        };
        self.without_flag.get_or_init(build).as_ref().map(|(program, _)| program.as_path())
    }
}

/// A role's failure says nothing about either build, so it is an error.
fn examine(judge: &mut Judge, case: &Case) -> Result<CaseResult> {
    let result: CaseResult = judge.examine(case, false)?;
    match &result.fault {
        Some(fault) if fault.verdict == Verdict::RefereeFailed => bail!("{}", fault.reason),
        _ => Ok(result),
    }
}

/// Whether two runs on one case show one program.
fn agree(one: &CaseResult, other: &CaseResult) -> bool {
    // Which limit an endless loop meets first is a matter of timing.
    let is_runaway = |run: &CaseResult| {
        use Verdict::{IdleLimit, MemoryLimit, OutputLimit, TimeLimit};
        matches!(run.verdict(), TimeLimit | MemoryLimit | IdleLimit | OutputLimit)
    };
    match (one.verdict(), other.verdict()) {
        (Verdict::Accepted, Verdict::Accepted) if !one.is_unchecked && !other.is_unchecked => true,
        (Verdict::Accepted, Verdict::Accepted) | (Verdict::WrongAnswer, Verdict::WrongAnswer) => {
            // An echoed line has the line end of the input.
            let printed = |run: &CaseResult| with_lf(&String::from_utf8_lossy(&run.output));
            printed(one) == printed(other)
        }
        (first, second) => first == second || (is_runaway(one) && is_runaway(other)),
    }
}

/// Whether chance explains why the paste did not agree with `tested`: the cargo build does not always
/// agree with it either, or the paste nearly always does.
fn varies(case: &Case, tested: &CaseResult, cargo_build: &mut Judge, paste: &mut Judge) -> bool {
    let repeats =
        |judge: &mut Judge| judge.examine(case, false).is_ok_and(|run| agree(&run, tested));
    let started = Instant::now();
    let (mut reruns, mut paste_repeats): (u32, u32) = (0, 0);
    while reruns < LEAST_RERUNS || (reruns < RERUNS && started.elapsed() < RERUN_TIME) {
        if !repeats(cargo_build) {
            return true;
        }
        reruns += 1;
        paste_repeats += u32::from(repeats(paste));
    }
    4 * paste_repeats >= 3 * reruns
}

/// The verdicts, or else the first line of output that differs.
fn describe_difference(pasted: &CaseResult, tested: &CaseResult) -> String {
    if pasted.verdict() != tested.verdict() {
        return format!("it gets {}, and the cargo build {}", pasted.verdict(), tested.verdict());
    }
    let pairs = pasted.output.iter().zip(&tested.output);
    let same = pairs.take_while(|(ours, theirs)| ours == theirs);
    let index: usize = same.filter(|&(&byte, _)| byte == b'\n').count();
    let line = |run: &CaseResult| {
        clip(String::from_utf8_lossy(&run.output).lines().nth(index).unwrap_or_default())
    };
    let (number, pasted, tested) = (index + 1, line(pasted), line(tested));
    format!("line {number}: it prints `{pasted}`, and the cargo build `{tested}`")
}
