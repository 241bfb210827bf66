//! Passes text between a solution and an outside interactor, and decides whose fault a bad end is.

use super::OutsideProgram;
use crate::CaseResult;
use crate::process::{IDLE, Process, TICK};
use crate::program::ROLE_LIMITS;
use crate::transcript::Transcript;
use cf_project::{Fault, Ruling, Verdict};
use std::thread;
use std::time::{Duration, Instant};

/// An interactor that is quiet for this long has dealt with all that it was sent.
const SETTLED: Duration = Duration::from_millis(1200);
/// How long an interactor may go on after the solution has failed. It may be far behind one that never
/// waited for its replies.
const CATCHING_UP: Duration = Duration::from_secs(3);

pub struct Dialogue<'a> {
    pub interactor: Process,
    pub solution: Process,
    pub outside: &'a OutsideProgram<'a>,
    pub transcript: Transcript,
}

impl Dialogue<'_> {
    pub fn hold(mut self, time_limit: Duration) -> CaseResult {
        let ruling: Ruling<Option<String>> = self.run(time_limit.max(IDLE));
        let mut message: String = self.interactor.stop().stderr;
        // An idle interactor was woken by the end of its input, and would only complain of that.
        if ruling.as_ref().is_err_and(|fault| fault.verdict == Verdict::IdleLimit) {
            message.clear();
        }
        let ran = CaseResult { transcript: self.transcript.into_text(), ..self.solution.stop() };
        ran.then(self.outside.result(ruling, &message))
    }

    /// A pass may come with points.
    fn run(&mut self, patience: Duration) -> Ruling<Option<String>> {
        let started = Instant::now();
        let (mut last_reply, mut ended): (Option<Instant>, Option<Instant>) = (None, None);
        let mut solution_has_spoken: bool = false;
        loop {
            if let Some(reply) = self.interactor.take_output() {
                self.transcript.record("referee", &reply);
                self.solution.send(&reply);
                last_reply = Some(Instant::now());
            }
            if let Some(query) = self.solution.take_output() {
                self.transcript.record("solution", &query);
                self.interactor.send(&query);
                solution_has_spoken = true;
            }
            let end: Option<Ruling> = self.solution.has_ended().then(|| self.solution.success());
            ended = ended.or(end.is_some().then(Instant::now));
            let approval = self.interactor.has_ended().then(|| self.ruling(&end)).transpose()?;
            if approval.is_some() {
                self.solution.close_input();
            } else if matches!(end, Some(Ok(()))) {
                self.interactor.close_input();
            }
            let is_late = started.elapsed() > self.solution.wall_clock_cap() + ROLE_LIMITS.time;
            let is_idle: bool = self.solution.quiet_for() > patience;
            let quiet: Duration = self.interactor.quiet_for();
            let has_had_its_say: bool = !solution_has_spoken
                || quiet > SETTLED
                || ended.is_some_and(|end| end.elapsed() > CATCHING_UP);
            let keeps_up: bool = last_reply.is_some_and(|reply| reply.elapsed() < SETTLED);
            let is_behind: bool = !keeps_up && self.interactor.cpu() > self.solution.cpu();
            match (end, approval) {
                (Some(end), Some(points)) => return end.map(|()| points),
                // The interactor is not told of a crash. If it objects all the same, then that is to
                // what came before the crash, and its verdict stands.
                (Some(Err(fault)), _) if has_had_its_say => return Err(fault),
                (Some(Ok(())), _) if is_late || quiet > ROLE_LIMITS.time => return Err(self.hang()),
                (None, Some(_)) if is_idle => return Err(self.solution.stalled()),
                (None, _) if is_idle && quiet > patience.max(SETTLED) => {
                    return Err(self.find_who_waits());
                }
                (None, _) if is_late && is_behind => return Err(self.hang()),
                (None, _) if is_late => return Err(self.solution.over_the_cap(started.elapsed())),
                _ => {}
            }
            thread::park_timeout(TICK);
        }
    }

    /// What the interactor's end means. An error is its verdict or its failure.
    fn ruling(&self, solution_end: &Option<Ruling>) -> Ruling<Option<String>> {
        match (self.interactor.status(), solution_end) {
            // A solution that ran away has taken the interactor past its limits too.
            (Err(own), Some(Err(first))) if own.verdict != Verdict::RuntimeError => {
                Err(first.clone())
            }
            _ => self.outside.rule(&self.interactor),
        }
    }

    /// Both are silent. An interactor that waits for the solution wakes when its input ends; one that
    /// hangs does not.
    fn find_who_waits(&mut self) -> Fault {
        let interactor: &mut Process = &mut self.interactor;
        interactor.close_input();
        let (closed, cpu) = (Instant::now(), interactor.cpu());
        while closed.elapsed() < SETTLED || interactor.quiet_for() < IDLE {
            thread::park_timeout(TICK);
            let has_spoken: bool = interactor.take_output().is_some();
            if has_spoken || interactor.has_ended() || interactor.cpu() > cpu {
                return self.solution.stalled();
            }
        }
        self.hang()
    }

    fn hang(&self) -> Fault {
        Fault::of_role(self.outside.role, "it hangs, or takes too long")
    }
}
