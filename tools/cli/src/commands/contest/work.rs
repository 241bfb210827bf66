//! A job's own side: it does one order, and tells the round what it read and what came of it.

use super::protocol::{Message, Order, Task, send};
use crate::commands::{project, stress};
use crate::display;
use crate::judging::Show;
use crate::paste::{self, Flags, Outcome, Reason, Request};
use crate::status::Status;
use anyhow::{Context, Error, Result, anyhow};
use cf_bundler::Crates;
use cf_project::{Problem, Profile, Project, Snapshot, files_named_in};
use std::{env, io};

pub fn work() -> Result<Status> {
    display::relay_to(|line| send(&Message::Print(line)));
    let order: Order = serde_json::from_reader(io::stdin()).context("the job got no order")?;
    let done: Result<Option<Outcome>> = project().and_then(|project| {
        let done: Result<Option<Outcome>> = carry_out(&project, &order);
        send(&Message::Read(project.files_read()));
        done
    });
    let outcome: Option<Outcome> = done.unwrap_or_else(|error| {
        let text: String = format!("{error:#}");
        // A save of a file that the error names may mend it.
        let named = files_named_in(&text, &env::current_dir().unwrap_or_default());
        send(&Message::Read(Snapshot::of(named)));
        display::error(&error);
        let is_about_paste: bool = !order.task.is_for_all() && !order.task.is_stress();
        is_about_paste.then(|| Outcome::NotReady(Reason::new(&text).firm()))
    });
    send(&Message::Done(outcome));
    Ok(Status::Success)
}

fn carry_out(project: &Project, Order { task, problem }: &Order) -> Result<Option<Outcome>> {
    if task.is_for_all() {
        return build_libraries(project, *task).map(|()| None);
    }
    let problem: &Problem = &project.problem_named(problem);
    let own_files = problem.source.iter().chain([&problem.referee]).cloned();
    project.note_read(Snapshot::of(own_files.chain(problem.sample_files())));
    send(&Message::Read(project.files_read()));
    if task.is_stress() {
        let status: Status = stress::run_for(project, problem, *task == Task::StressLarge)?;
        let failure = || Outcome::NotReady(Reason::new("it fails the stress test"));
        return Ok((status == Status::Failure).then(failure));
    }
    let request = Request {
        source: problem.solution()?,
        problem: Some(problem),
        flags: &Flags::default(),
        show: Show::Verdicts,
        is_verbose: *task == Task::Show,
        is_forced: *task == Task::Force,
        is_checked: true,
    };
    paste::prepare(project, &request).map(Some)
}

fn build_libraries(project: &Project, task: Task) -> Result<()> {
    let broken = |error: Error| anyhow!("the library does not build\n{error:#}");
    project.cargo(Profile::Tested).library().map_err(broken)?;
    send(&Message::Read(project.files_read()));
    if task == Task::WarmUp {
        // This fetches any crate that only a paste needs.
        return Crates::of(project.clone()).map(drop);
    }
    project.cargo(Profile::Tools).prepare_referees()?;
    project.cargo(Profile::Release).library().map(drop)
}
