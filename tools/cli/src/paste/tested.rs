//! What the tested build makes of the samples. What would check a solution may be missing or broken:
//! that is said, and the samples still run if they can.

use super::{Reason, Request};
use crate::display::{self, say};
use crate::explain;
use crate::judging::{self, Judged, SampleRun, Show};
use crate::verdicts::Tally;
use anyhow::{Error, Result};
use cf_judge::{Judge, Purpose, Setup};
use cf_project::{Config, Fault, Problem, Project, Site, Verdict, samples};

#[derive(Default)]
pub struct Tested {
    /// There is none if the solution does not compile, or if what it needs to run is broken.
    pub setup: Option<Setup>,
    /// The samples that say something of the solution.
    pub runs: Vec<SampleRun>,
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
        let (mut tested, mut tally) = (Self::default(), Tally::default());
        let build = |purpose: Purpose| judging::build(project, problem, &purpose, site);
        let built: Result<Option<Setup>> = match build(Purpose::Samples) {
            Err(error) if !is_compile_error(&error) => {
                match explain::build_failure(problem, error) {
                    Ok(verdict) => tally.verdicts.push(verdict),
                    Err(error) => display::warn(format!("{error:#}")),
                }
                // If the error was the solution's own, it comes again.
                build(Purpose::Alone).map(|setup| runs_alone(problem).then_some(setup))
            }
            built => built.map(Some),
        };
        match built {
            Ok(setup) => tested.setup = setup,
            Err(error) => tally.verdicts.push(explain::build_failure(problem, error)?),
        }
        tested.has_compile_error = tally.verdicts.contains(&Verdict::CompileError);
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
        let failure = |run: &SampleRun| {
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

fn is_compile_error(error: &Error) -> bool {
    error.downcast_ref::<Fault>().is_some_and(|fault| fault.verdict == Verdict::CompileError)
}

/// Whether the samples are inputs for one plain run.
fn runs_alone(problem: &Problem) -> bool {
    Config::sound_part(&problem.samples).runs.is_none() && !samples::are_played(problem)
}
