//! What the tested build makes of the samples. What would check a solution may be missing or broken:
//! that is said, and does not keep a paste back.

use super::{Reason, Request};
use crate::display::{self, say};
use crate::explain;
use crate::judging::{self, Judged, Run, Show};
use crate::verdicts::Tally;
use anyhow::Result;
use cf_judge::{Judge, Setup};
use cf_project::{Problem, Profile, Project, Site, Verdict, samples};

#[derive(Default)]
pub struct Tested {
    /// There is none if the solution does not compile, or if its settings or roles are broken.
    pub setup: Option<Setup>,
    /// The samples that say something of the solution.
    pub runs: Vec<Run>,
    /// How many others there are.
    pub not_run: u64,
    has_compile_error: bool,
}

impl Tested {
    pub fn of(
        project: &Project,
        problem: &Problem,
        site: &'static Site,
        request: &Request,
    ) -> Result<Self> {
        let mut tally = Tally::default();
        let setup: Option<Setup> = match judging::build(project, problem, site, &mut tally) {
            Ok(setup) => setup,
            Err(error) => {
                // If the error was the solution's own, it comes again.
                let fault = project.cargo(Profile::Tested).solution(problem)?.err();
                display::warn(format!("the samples were not run: {error:#}"));
                tally.verdicts.extend(fault.map(|fault| explain::build_failure(problem, &fault)));
                None
            }
        };
        let has_compile_error: bool = tally.verdicts.contains(&Verdict::CompileError);
        let mut tested = Self { setup, has_compile_error, ..Self::default() };
        tested.run_samples(problem, request, &mut tally);
        if request.show != Show::Failures {
            tally.summary().inspect(|summary| say(summary));
        }
        Ok(tested)
    }

    pub fn reasons(&self) -> Vec<Reason> {
        if self.has_compile_error {
            return vec![Reason::new("it does not compile").firm()];
        }
        let failure = |run: &Run| {
            let fault = run.result.fault.as_ref()?;
            Some(Reason::new(&format!("{} on {}: {}", fault.verdict, run.name, fault.reason)))
        };
        self.runs.iter().filter_map(failure).collect()
    }

    fn run_samples(&mut self, problem: &Problem, request: &Request, tally: &mut Tally) {
        let Some(setup) = &self.setup else { return };
        let (samples, strays) = samples::with_strays(problem)
            .unwrap_or_else(|error| (Vec::new(), vec![format!("{error:#}")]));
        strays.iter().for_each(display::warn);
        if samples.is_empty() {
            say(format!("{} has no samples; {}", problem.name, samples::first_step(problem)));
        }
        let mut judge: Judge = setup.judge();
        let examine = |case: &_, needs_verdict: bool| judge.examine(case, needs_verdict);
        let view = (request.show, request.is_verbose);
        let Judged { runs, errors } =
            judging::judge_samples(problem, &samples, view, tally, examine);
        errors.iter().for_each(|error| display::warn(format!("{error:#}")));
        self.runs = runs;
        self.runs.retain(|run| run.result.verdict() != Verdict::RefereeFailed);
        self.not_run = (samples.len() + strays.len() - self.runs.len()) as u64;
    }
}
