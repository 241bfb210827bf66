//! A job's own side: verdicts, then the paste, then the overflow check, from one preparation.

use super::draft::{Compiled, Draft, Forecast};
use super::protocol::{Caveat, Message, Order, Ready, Task, send};
use crate::commands::{joined, project, stress};
use crate::display::{self, say};
use crate::explain;
use crate::paste::{Checks, Paste, Suite, Trial};
use crate::status::Status;
use crate::verdicts::{Table, Tally};
use anyhow::{Context, Result, anyhow};
use cf_judge::{Judge, Purpose, Setup};
use cf_project::samples;
use cf_project::{Before, Inputs};
use cf_project::{Problem, Profile, Project, Verdict};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, io, thread};

/// An editor that writes a file in pieces has written the next one by then.
const SAVE_TIME: Duration = Duration::from_millis(250);

pub fn work() -> Result<Status> {
    static ORDER: OnceLock<Order> = OnceLock::new();
    // What it waits for before its order comes is nobody's concern.
    display::relay_to(|line| _ = ORDER.get().map(|_| send(&Message::Print(line))));
    let (known, forecast) = (project(), Forecast::start());
    let order: Order = serde_json::from_reader(io::stdin()).context("the job got no order")?;
    let order: &Order = ORDER.get_or_init(|| order);
    thread::spawn(|| {
        thread::sleep(SAVE_TIME);
        send(&Message::UnderWay);
    });
    // What was wrong may have been mended meanwhile.
    match known.or_else(|_| project()) {
        Ok(project) => {
            run(&project, order, forecast).unwrap_or_else(|error| fail(&error, &project.root))
        }
        Err(error) => fail(&error, &env::current_dir().unwrap_or_default()),
    }
    send(&Message::Done);
    Ok(Status::Success)
}

/// The round watches the files that the error names, since a save of one may mend it.
fn fail(error: &anyhow::Error, folder: &Path) {
    send(&Message::Read(Inputs::named_in(&format!("{error:#}"), folder)));
    display::error(error, Status::Unusable);
}

fn run(project: &Project, order: &Order, forecast: Forecast) -> Result<()> {
    if order.task == Task::WarmUp {
        return warm_up(project, forecast);
    }
    let problem: &Problem = &project.problem_named(&order.problem);
    let before: Before = project.before_judging(problem);
    send(&Message::Read(before.inputs()));
    if order.task == Task::Stress {
        return stress::run_for(project, problem, false).map(drop);
    }

    // Nothing waits for this thread if a sample fails.
    let drafting = thread::spawn({
        let (problem, expected) = (problem.clone(), before.inputs());
        move || Ok(Draft::of(forecast.crates()?, &problem, &expected))
    });
    // rustc takes every core, so it has to wait for the verdicts.
    let compiled = || joined::<Result<Draft>>(drafting.join())?.compile(problem, &before.inputs());
    let mut run = Run {
        project,
        problem,
        tally: Tally::default(),
        trials: Vec::new(),
        setup: None,
        sample_count: 0,
    };
    let built: Result<()> = run.build();
    send(&Message::Read(project.read_since(&before, problem)));
    send(&Message::UnderWay);
    built?;
    run.judge(order.task == Task::Show);
    send(&Message::Verdicts {
        summary: run.tally.summary(),
        counts: run.tally.counts(),
        has_failed: run.tally.blames_solution(),
    });

    if run.tally.verdicts.contains(&Verdict::CompileError) {
        return Ok(());
    } else if run.tally.blames_solution() && order.task != Task::Paste {
        say("type p to paste it in spite of that, or v to see the cases whole");
    } else if let Err(error) = compiled().and_then(|compiled| run.paste(compiled)) {
        fail(&error, &project.root);
        say(format!("no paste for {}", problem.name));
    }
    send(&Message::Settled);
    Ok(())
}

struct Run<'a> {
    project: &'a Project,
    problem: &'a Problem,
    /// There is none if the solution does not compile, or if its settings or roles are broken.
    setup: Option<Setup>,
    tally: Tally,
    /// The samples that say something of the solution.
    trials: Vec<Trial>,
    sample_count: usize,
}

impl Run<'_> {
    /// A fault in what would check the solution is shown, and does not end the job.
    fn build(&mut self) -> Result<()> {
        let Self { project, problem, .. } = *self;
        let site = cf_project::Site::codeforces();
        let fault = match Setup::prepare(project, problem, &Purpose::Samples, site) {
            Ok(prepared) => prepared.map(|setup| self.setup = Some(setup)).err(),
            Err(error) => {
                // If the error was the solution's own, it comes again.
                let fault = project.build_solution(problem, Profile::Release)?.err();
                fail(&error, &project.root);
                fault
            }
        };
        self.tally.verdicts.extend(fault.map(|fault| explain::build_failure(problem, &fault)));
        Ok(())
    }

    fn judge(&mut self, is_verbose: bool) {
        let (Some(setup), problem) = (&self.setup, self.problem) else { return };
        setup.warnings.iter().for_each(display::warn);
        let (samples, strays) = samples::with_strays(problem)
            .unwrap_or_else(|error| (Vec::new(), vec![format!("{error:#}")]));
        strays.iter().for_each(display::warn);
        if samples.is_empty() {
            say(format!("{} has no samples; {}", problem.name, samples::first_step(problem)));
        }
        self.sample_count = samples.len() + strays.len();
        let mut judge: Judge = setup.judge();
        let mut table = Table::new(problem, &samples, is_verbose);
        for sample in samples {
            let judged = sample.read().and_then(|case| Ok((judge.examine(&case, false)?, case)));
            let (findings, case) = match judged {
                Ok(judged) => judged,
                Err(error) => {
                    display::warn(format!("{} could not be run: {error:#}", sample.name));
                    continue;
                }
            };
            table.show(&sample, &case, &findings, false);
            table.hint(&findings);
            self.tally.add(&findings);
            if findings.verdict() != Verdict::RefereeFailed {
                self.trials.push(Trial { sample, tested: Some(findings) });
            }
        }
    }

    fn paste(&self, Compiled { bundle, site, executable }: Compiled) -> Result<()> {
        let mut checks: Checks = match &self.setup {
            Some(setup) => Suite::after(self.project, self.problem, setup.clone(), &self.trials)
                .run(&bundle, &executable)?,
            None => Checks::compiled(),
        };
        let unjudged: usize = self.sample_count - self.trials.len();
        checks.unchecked += unjudged as u64;
        let caveat: Option<Caveat> = if self.tally.blames_solution() {
            Some(Caveat::Forced)
        } else if checks.passed + checks.failed == 0 {
            Some(Caveat::Unchecked)
        } else {
            (checks.failed > 0 || unjudged > 0).then_some(Caveat::Warned)
        };
        let Paste { bundle, report } = Paste::new(bundle, site, checks);
        let text: String = bundle.text().to_owned();
        send(&Message::Paste(Ready { text, report, language: bundle.language(), caveat }));
        Ok(())
    }
}

/// Builds all that solutions, bundles, overflow checks and referees depend on.
fn warm_up(project: &Project, forecast: Forecast) -> Result<()> {
    let broken = |errors: String| anyhow!("the library does not build\n{errors}");
    say("building what solutions, overflow checks and referees need");
    thread::scope(|scope| {
        let referees = scope.spawn(|| project.tools_cargo().prepare_referees());
        let checks = scope.spawn(|| project.cargo(Profile::Tested).library());
        let built = project.cargo(Profile::Release).library();
        send(&Message::Read(project.library_inputs()));
        built?.map_err(broken)?;
        forecast.crates()?;
        joined(checks.join())?.map_err(broken)?;
        joined(referees.join())
    })?;
    say("ready: save a solution to judge it; ? lists what you can type; Ctrl-C ends the round");
    Ok(())
}
