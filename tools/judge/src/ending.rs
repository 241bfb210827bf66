//! What the end of a process means.

use crate::platform::{self, Exit};
use cf_project::{Fault, Limits, Ruling, Verdict};
use std::fmt::Display;

/// What Rust's runtime prints when a stack is used up.
pub const STACK_OVERFLOW: &str = "has overflowed its stack";

/// `place` is empty for the output itself.
pub fn too_much_output(limit: usize, place: &str) -> Fault {
    let reason = format!("printed more than the output limit of {} MB{place}", limit >> 20);
    Fault::new(Verdict::OutputLimit, reason)
}

pub fn too_much_memory(limits: Limits) -> Fault {
    let mb: u64 = limits.memory_bytes >> 20;
    Fault::new(Verdict::MemoryLimit, format!("needed more than the memory limit of {mb} MB"))
}

/// The exit status of a process that kept its limits and ended by itself.
pub fn exit_code(Exit { status, usage }: Exit, limits: Limits, stderr: &str) -> Ruling<i32> {
    let died_of = |message: &str| !status.success() && stderr.contains(message);
    let ms: u128 = limits.time.as_millis();
    let (verdict, reason) = if died_of(STACK_OVERFLOW) {
        (Verdict::RuntimeError, "stack overflow".to_owned())
    } else if usage.is_some_and(|u| u.memory_bytes > limits.memory_bytes)
        || died_of("memory allocation of ")
    {
        return Err(too_much_memory(limits));
    } else if usage.is_some_and(|u| u.cpu > limits.time) {
        (Verdict::TimeLimit, format!("ended at the time limit of {ms} ms"))
    } else if let Some(name) = platform::crash_name(status) {
        (Verdict::RuntimeError, format!("ended by {name}"))
    } else {
        return Ok(status.code().unwrap_or_default());
    };
    Err(Fault::new(verdict, reason))
}

/// A solution, a generator or a brute force must end with status 0.
pub fn expect_zero(code: i32, stderr: &str) -> Ruling {
    let reason: String = match code {
        0 => return Ok(()),
        _ if stderr.contains(" panicked at ") => "it panicked".to_owned(),
        _ => format!("ended with exit status {code}"),
    };
    Err(Fault::new(Verdict::RuntimeError, reason))
}

/// A role's own crash or broken limit is no verdict on the solution.
pub fn fault_of_role(role: impl Display, fault: Fault) -> Fault {
    match fault.verdict {
        Verdict::WrongAnswer | Verdict::RefereeFailed => fault,
        _ => Fault::of_role(role, fault.reason),
    }
}
