//! Passes text between a solution and an outside interactor, and decides whose fault a bad end is.

use super::OutsideProgram;
use crate::ending::{expect_zero, fault_of_role};
use crate::process::{IDLE, Process, Step, TICK};
use crate::program::ROLE_LIMITS;
use crate::transcript::Transcript;
use crate::{CaseResult, Program};
use cf_project::{Fault, Ruling, Verdict};
use std::thread;
use std::time::{Duration, Instant};

/// An interactor that is quiet for this long has dealt with all that it was sent.
const SETTLED: Duration = Duration::from_millis(1200);
/// How long an interactor may go on after the solution has failed. It may be far behind one that never
/// waited for its replies.
const CATCHING_UP: Duration = Duration::from_secs(3);

pub fn hold(
    solution: &Program,
    interactor: &Program,
    outside: &OutsideProgram,
) -> Ruling<CaseResult> {
    let mut dialogue = Dialogue {
        interactor: Process::start(interactor)?,
        solution: Process::start(solution)?,
        outside,
        transcript: Transcript::default(),
        solution_has_spoken: false,
        last_reply: None,
        solution_end: None,
        approval: None,
    };
    let ruling: Ruling = dialogue.run(solution.limits.time.max(IDLE));
    dialogue.interactor.stop();
    // An idle interactor was woken by the end of its input, and would only complain of that.
    let was_woken = ruling.as_ref().is_err_and(|fault| fault.verdict == Verdict::IdleLimit);
    let stderr: String = if was_woken { String::new() } else { dialogue.interactor.stderr() };
    Ok(CaseResult {
        usage: dialogue.solution.stop(),
        stderr: dialogue.solution.stderr(),
        transcript: dialogue.transcript.into_text(),
        ..outside.result(ruling.map(|()| dialogue.approval.flatten()), &stderr)
    })
}

struct Dialogue<'a> {
    solution: Process,
    interactor: Process,
    outside: &'a OutsideProgram<'a>,
    transcript: Transcript,
    solution_has_spoken: bool,
    last_reply: Option<Instant>,
    solution_end: Option<Ruling>,
    /// Set once the interactor has ended and found nothing wrong. It may have given points.
    approval: Option<Option<String>>,
}

impl Dialogue<'_> {
    fn run(&mut self, patience: Duration) -> Ruling {
        let started = Instant::now();
        let mut ended: Option<Instant> = None;
        loop {
            let has_news: bool = self.hear_interactor()? | self.hear_solution();
            ended = ended.or(self.solution_end.is_some().then(Instant::now));
            let is_late: bool =
                started.elapsed() > self.solution.wall_clock_cap() + ROLE_LIMITS.time;
            let interactor_quiet: Duration =
                if self.approval.is_some() { Duration::MAX } else { self.interactor.quiet_for() };
            let has_had_its_say: bool = !self.solution_has_spoken
                || interactor_quiet > SETTLED
                || ended.is_some_and(|end| end.elapsed() > CATCHING_UP);
            let keeps_up: bool = self.last_reply.is_some_and(|reply| reply.elapsed() < SETTLED);
            match &self.solution_end {
                Some(end) if self.approval.is_some() => return end.clone(),
                // The interactor is not told of a crash. If it objects all the same, then that is to
                // what came before the crash, and its verdict stands.
                Some(Err(fault)) if has_had_its_say => return Err(fault.clone()),
                Some(Ok(())) if is_late || interactor_quiet > ROLE_LIMITS.time => {
                    return Err(self.hang());
                }
                None if interactor_quiet.min(self.solution.quiet_for()) > patience => {
                    if let Some(fault) = self.find_who_waits(interactor_quiet) {
                        return Err(fault);
                    }
                }
                None if is_late && !keeps_up && self.interactor.cpu() > self.solution.cpu() => {
                    return Err(self.hang());
                }
                None if is_late => return Err(self.solution.over_the_cap(started.elapsed())),
                _ => {}
            }
            if !has_news {
                thread::park_timeout(TICK);
            }
        }
    }

    /// An error is the interactor's verdict or its failure, and ends the dialogue.
    fn hear_interactor(&mut self) -> Ruling<bool> {
        if self.approval.is_some() {
            return Ok(false);
        }
        let step = self.interactor.step(Duration::ZERO).map_err(|fault| match &self.solution_end {
            // A solution that ran away has taken the interactor past its limits too.
            Some(Err(earlier)) if fault.verdict != Verdict::RuntimeError => earlier.clone(),
            _ => fault_of_role(self.outside.role, fault),
        });
        match step? {
            Step::Quiet => return Ok(false),
            Step::Output(bytes) => {
                self.transcript.record("referee", &bytes);
                self.solution.send(&bytes);
                self.last_reply = Some(Instant::now());
            }
            Step::Ended(code) => {
                self.approval = Some(self.outside.rule(code, &self.interactor.stderr())?);
                self.solution.close_input();
            }
        }
        Ok(true)
    }

    fn hear_solution(&mut self) -> bool {
        if self.solution_end.is_some() {
            return false;
        }
        match self.solution.step(Duration::ZERO) {
            Ok(Step::Quiet) => return false,
            Ok(Step::Output(bytes)) => {
                self.solution_has_spoken = true;
                self.transcript.record("solution", &bytes);
                self.interactor.send(&bytes);
            }
            Ok(Step::Ended(code)) => {
                self.solution_end = Some(expect_zero(code, &self.solution.stderr()))
            }
            Err(fault) => self.solution_end = Some(Err(fault)),
        }
        match self.solution_end {
            Some(Ok(())) => self.interactor.close_input(),
            Some(Err(_)) => _ = self.solution.stop(),
            None => {}
        }
        true
    }

    /// Both are silent. An interactor that waits for the solution wakes when its input ends; one that
    /// hangs does not.
    fn find_who_waits(&mut self, interactor_quiet: Duration) -> Option<Fault> {
        if self.approval.is_some() {
            return Some(self.solution.stalled());
        }
        if interactor_quiet < SETTLED {
            return None;
        }
        self.interactor.close_input();
        let (closed, cpu) = (Instant::now(), self.interactor.cpu());
        while closed.elapsed() < SETTLED || self.interactor.quiet_for() < IDLE {
            if !matches!(self.interactor.step(TICK), Ok(Step::Quiet)) || self.interactor.cpu() > cpu
            {
                return Some(self.solution.stalled());
            }
        }
        Some(self.hang())
    }

    fn hang(&self) -> Fault {
        Fault::of_role(self.outside.role, "it hangs, or takes too long")
    }
}
