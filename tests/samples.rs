//! One test for each file under `samples/`, run through the compiled binary.

use cf_judge::samples::{self, Sample};
use cf_judge::{Judge, Problem, Profile, Program, Project, Settings, Verdict};
use libtest_mimic::{Arguments, Failed, Trial};
use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let project = Arc::new(Project::find(Path::new(env!("CARGO_MANIFEST_DIR")))?);
    let trials = project.problems().into_iter().flat_map(|problem| trials(&project, problem));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code())
}

fn trials(project: &Arc<Project>, problem: Problem) -> Vec<Trial> {
    let name = problem.name.clone();
    let found = samples::list(&problem)
        .and_then(|samples| Ok((samples, Settings::read(&problem.samples)?)));
    let (samples, settings) = match found {
        Ok(found) => found,
        Err(error) => return vec![Trial::test(name, move || Err(failure(error)))],
    };
    let suite = Arc::new(Suite {
        project: Arc::clone(project),
        program: Program::new(binary(&name), settings.limits()),
        problem,
        referee: OnceLock::new(),
    });
    let trial = |sample: Sample| {
        let suite = Arc::clone(&suite);
        Trial::test(format!("{name}::{}", sample.name), move || suite.run(&sample))
    };
    samples.into_iter().map(trial).collect()
}

/// What the tests of one problem share.
struct Suite {
    project: Arc<Project>,
    problem: Problem,
    program: Program,
    referee: OnceLock<Result<Option<PathBuf>, Failed>>,
}

impl Suite {
    fn run(&self, sample: &Sample) -> Result<(), Failed> {
        // `cargo test --test samples` builds no examples, so the first test to run builds the referee.
        let referee = self.referee.get_or_init(|| {
            let build =
                self.project.build_referee(&self.problem, Profile::Debug).map_err(failure)?;
            build.transpose().map_err(|fault| fault.reason.into())
        });
        let file = format!("samples/{}/{}", self.problem.name, sample.name);
        let mut judge = Judge::new(self.program.clone(), referee.clone()?.as_deref());
        let case = sample.read().map_err(failure)?;
        let report = judge.judge(&case).map_err(|error| format!("{file}: {error}"))?;
        match report.verdict {
            Verdict::Accepted => Ok(()),
            verdict => Err(format!("{verdict} on {file}\n{}", report.explanation()).into()),
        }
    }
}

/// Newer cargos name each binary at run time. Older ones put it beside the folder of this test.
fn binary(name: &str) -> PathBuf {
    env::var_os(format!("CARGO_BIN_EXE_{name}")).map(PathBuf::from).unwrap_or_else(|| {
        let mut folder = env::current_exe().expect("a test knows its own path");
        folder.pop();
        folder.with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX))
    })
}

fn failure(error: impl std::fmt::Display) -> Failed {
    format!("{error:#}").into()
}
