//! Runs the samples on a compiled bundle, and holds it to the cargo build where it does not simply pass.

use super::comparison::{self, agree};
use super::{Checks, Executable};
use crate::display::warn;
use crate::explain::{self, Detail};
use anyhow::{Context, Result, anyhow, bail};
use cf_bundler::Bundle;
use cf_judge::{CaseResult, Judge, Purpose, Setup};
use cf_project::Scratch;
use cf_project::samples::{self, Sample};
use cf_project::{Case, Problem, Profile, Project, Verdict};
use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::PathBuf;

#[derive(Clone)]
pub struct Trial {
    pub sample: Sample,
    /// What the cargo build made of it, if it has been run.
    pub tested: Option<CaseResult>,
}

pub struct Suite<'a> {
    project: &'a Project,
    problem: &'a Problem,
    setup: Setup,
    trials: Cow<'a, [Trial]>,
    /// The other two programs are built only if the bundle gives cause.
    cargo_build: OnceCell<Result<PathBuf>>,
    without_flag: OnceCell<Option<(PathBuf, Scratch)>>,
}

impl<'a> Suite<'a> {
    pub fn prepare(project: &'a Project, problem: Option<&'a Problem>) -> Result<Self> {
        let problem: &Problem = problem.context("the file is no problem's solution")?;
        let samples = samples::list(problem)?.into_iter();
        let trials: Cow<[Trial]> = samples.map(|sample| Trial { sample, tested: None }).collect();
        let site = cf_project::Config::read(&problem.samples)?.site()?;
        let setup: Setup = Setup::prepare(project, problem, &Purpose::Samples, site)?
            .map_err(|fault| anyhow!(fault.reason))?;
        setup.warnings.iter().for_each(warn);
        let (cargo_build, without_flag) = Default::default();
        Ok(Self { project, problem, setup, trials, cargo_build, without_flag })
    }

    /// For samples that were just judged with `setup`.
    pub fn after(
        project: &'a Project,
        problem: &'a Problem,
        setup: Setup,
        trials: &'a [Trial],
    ) -> Self {
        let cargo_build = OnceCell::from(Ok(setup.program.path.clone()));
        Self {
            project,
            problem,
            setup,
            trials: trials.into(),
            cargo_build,
            without_flag: OnceCell::new(),
        }
    }

    /// Prints the warnings. An error shows that the bundle is another program than the cargo build.
    pub fn run(&self, bundle: &Bundle, executable: &Executable) -> Result<Checks> {
        let mut judge: Judge = self.judge(executable.path.clone());
        let mut checks = Checks::compiled();
        let mut is_quiet: bool = true;
        for trial in self.trials.iter() {
            let name: &str = &trial.sample.name;
            let examined =
                trial.sample.read().and_then(|case| Ok((examine(&mut judge, &case)?, case)));
            let Ok((pasted, case)) =
                examined.inspect_err(|error| warn(format!("{name} could not be run: {error:#}")))
            else {
                checks.unchecked += 1;
                continue;
            };
            if is_quiet && pasted.passed() && !pasted.stderr.trim().is_empty() {
                is_quiet = false;
                warn(format!(
                    "the bundle writes to stderr on {name}, which costs time on the judge; put debug \
                     output behind #[cfg(feature = \"local\")]"
                ));
            }
            match (pasted.passed(), pasted.is_unchecked) {
                (true, false) => checks.passed += 1,
                (true, true) => checks.unchecked += 1,
                (false, _) => checks.failed += 1,
            }
            let is_right = |findings: &CaseResult| findings.passed() && !findings.is_unchecked;
            if !is_right(&pasted) || !trial.tested.iter().all(is_right) {
                self.compare(trial, &case, &pasted, &mut judge, bundle)?;
            }
        }
        Ok(checks)
    }

    fn compare(
        &self,
        trial: &Trial,
        case: &Case,
        pasted: &CaseResult,
        bundled: &mut Judge,
        bundle: &Bundle,
    ) -> Result<()> {
        let (name, verdict) = (&trial.sample.name, pasted.verdict());
        let what: String = match pasted.is_unchecked {
            true => format!("the bundle ran on {name}"),
            false => format!("the bundle gets {verdict} on {name}"),
        };
        let tried = self.cargo_build().and_then(|mut judge| match &trial.tested {
            Some(tested) => Ok((tested.clone(), judge)),
            None => Ok((examine(&mut judge, case)?, judge)),
        });
        let Ok((tested, mut cargo_build)) = tried.inspect_err(|error| {
            warn(format!("{what}; the cargo build could not be tried: {error:#}"))
        }) else {
            return Ok(());
        };
        let by_cargo: String = match tested.verdict() {
            Verdict::Accepted if tested.is_unchecked => "the cargo build runs it".to_owned(),
            Verdict::Accepted => "the cargo build passes it".to_owned(),
            other => format!("the cargo build gets {other}"),
        };
        if agree(pasted, &tested) {
            if !pasted.passed() {
                warn(format!("{what}; the cargo build fails it too, with {}", tested.verdict()));
            }
        } else if [verdict, tested.verdict()].contains(&Verdict::TimeLimit) {
            warn(format!("{what}; {by_cargo}, so only the time differs"));
        } else if self.agrees_without_flag(bundle, case, &tested) {
            warn(format!("{what}; {by_cargo}; they differ by ONLINE_JUDGE"));
        } else if comparison::varies(case, &tested, &mut cargo_build, bundled) {
            warn(format!(
                "the solution's output on {name} varies from run to run, as it does with the order of \
                 a HashSet or HashMap; the judge may get any of them"
            ));
        } else {
            bail!(self.refusal(name, case, pasted, &tested));
        }
        Ok(())
    }

    fn refusal(
        &self,
        sample: &str,
        case: &Case,
        pasted: &CaseResult,
        tested: &CaseResult,
    ) -> String {
        let place: String = format!("{}/{sample}", self.problem.name);
        let difference: String = if tested.passed() && !pasted.passed() {
            let details: String = explain::details(case, pasted, Detail::Brief);
            format!(
                "it gets {} on {place}, which the cargo build passes\n{details}",
                pasted.verdict()
            )
        } else {
            format!(
                "it differs from the cargo build on {place}\n{}",
                comparison::describe(pasted, tested)
            )
        };
        format!("the bundle is not the program that you tested: {difference}")
    }

    fn judge(&self, program: PathBuf) -> Judge {
        self.setup.judge_paste(program, cf_judge::Machine::LOCAL)
    }

    fn cargo_build(&self) -> Result<Judge> {
        let build = || {
            let built = self.project.build_solution(self.problem, Profile::Release)?;
            built.ok().context("it does not compile")
        };
        match self.cargo_build.get_or_init(build) {
            Ok(program) => Ok(self.judge(program.clone())),
            Err(error) => bail!("{error:#}"),
        }
    }

    /// A branch on `ONLINE_JUDGE` excuses only the differences that go away with the flag.
    fn agrees_without_flag(&self, bundle: &Bundle, case: &Case, tested: &CaseResult) -> bool {
        let build = || {
            let folder = Scratch::new(&self.project.work_folder()).ok()?;
            Some((bundle.compile_without_flag(folder.path()).ok()??, folder))
        };
        self.without_flag.get_or_init(build).as_ref().is_some_and(|(program, _)| {
            examine(&mut self.judge(program.clone()), case).is_ok_and(|run| agree(&run, tested))
        })
    }
}

/// A role's failure says nothing about either build, so it is an error.
fn examine(judge: &mut Judge, case: &Case) -> Result<CaseResult> {
    let findings: CaseResult = judge.examine(case, false)?;
    match &findings.fault {
        Some(fault) if fault.verdict == Verdict::RefereeFailed => bail!("{}", fault.reason),
        _ => Ok(findings),
    }
}
