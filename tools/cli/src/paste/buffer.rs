//! The two misuses of the template's buffered `println!` that the samples may well hide.

use super::Reason;
use crate::judging::SampleRun;
use crate::scaffold::Constants;
use cf_bundler::Bundle;
use cf_project::{Config, Problem, ProblemKind};

pub fn misuse(problem: &Problem, bundle: &Bundle, runs: &[SampleRun]) -> Option<Reason> {
    let has_talked: bool = runs.iter().any(|run| !run.result.transcript.is_empty());
    let text: String = match Config::sound_part(&problem.samples).kind {
        _ if has_talked => return None,
        Some(ProblemKind::Interactive) => format!(
            "{}: this read does not flush the buffer of `println!`, so the judge would see no query; \
             read with `input!` or `read_value!` of cf_solutions::stdio",
            bundle.read_beside_buffer.as_ref()?
        ),
        // With one case, each way to print may have a branch of its own.
        None if Constants::of(bundle.text()).has_t == Some(true) => format!(
            "{}: what is written to `stdout()` overtakes what `println!` has printed for an earlier \
             case; print it all with `print!` and `println!`, which are buffered",
            bundle.write_beside_buffer.as_ref()?
        ),
        _ => return None,
    };
    Some(Reason::new(&text))
}
