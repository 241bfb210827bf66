//! A problem's solution and referee, or a changed copy of the solution.

use cf_bundler::{Bundle, Crates, Edition, Rustc};
use cf_judge::stress::{Outcome, Stress};
use cf_judge::{Case, Judge, Problem, Profile, Program, Report, Settings, Verdict};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use tempfile::TempDir;

pub static CRATES: LazyLock<Crates> =
    LazyLock::new(|| Crates::of_project(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap());

#[derive(Clone)]
pub struct Subject {
    pub problem: Problem,
    pub program: Program,
    referee: PathBuf,
    _folder: Option<Arc<TempDir>>,
}

impl Subject {
    pub fn build(name: &str) -> Self {
        let project = &CRATES.project;
        let problem = project.problem(name).unwrap();
        let solution = project.build_solution(&problem, Profile::Debug).unwrap().unwrap();
        let referee = project.build_referee(&problem, Profile::Debug).unwrap().unwrap().unwrap();
        let program = Program::new(solution, Settings::read(&problem.samples).unwrap().limits());
        Self { problem, program, referee, _folder: None }
    }

    pub fn compiled(&self, bundle: &Bundle, rustc: Rustc) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let executable = rustc.compile(bundle, folder.path()).unwrap();
        Self {
            problem: self.problem.clone(),
            program: Program::new(executable, self.program.limits),
            referee: self.referee.clone(),
            _folder: Some(Arc::new(folder)),
        }
    }

    /// The solution with a piece of its source replaced.
    pub fn changed(&self, old: &str, new: &str) -> Self {
        let source = fs::read_to_string(self.problem.solution().unwrap()).unwrap();
        assert_eq!(source.matches(old).count(), 1, "the solution must hold `{old}` once");
        let file = tempfile::Builder::new().suffix(".rs").tempfile().unwrap();
        fs::write(&file, source.replace(old, new)).unwrap();
        let bundle = cf_bundler::bundle(&CRATES, file.path(), Edition::E2021).unwrap();
        self.compiled(&bundle, Rustc::new(Edition::E2021))
    }

    pub fn judge(&self) -> Judge {
        Judge::new(self.program.clone(), Some(&self.referee))
    }

    pub fn play(&self, secret: &str) -> Report {
        self.judge().judge(&Case::Secret(secret.to_owned())).unwrap()
    }

    pub fn assert_passes(&self, cases: impl IntoIterator<Item = Case>) {
        let mut judge = self.judge();
        for case in cases {
            let report = judge.judge(&case).unwrap();
            assert_eq!(report.verdict, Verdict::Accepted, "{case:?}\n{}", report.explanation());
        }
    }

    pub fn assert_passes_seeded(&self, count: u64) {
        match self.stress(count).hunt(|| ()).unwrap() {
            Outcome::Passed { cases } => assert_eq!(cases, count),
            Outcome::Failed(failure) => {
                panic!("{:?}\n{}", failure.case, failure.report.explanation())
            }
        }
    }

    /// The shrunk text of a case that gets a wrong answer.
    pub fn smallest_failure(&self) -> String {
        let stress = self.stress(1000);
        let Outcome::Failed(mut failure) = stress.hunt(|| ()).unwrap() else {
            panic!("the planted bug was not found")
        };
        stress.shrink(&mut failure);
        assert_eq!(failure.report.verdict, Verdict::WrongAnswer);
        let (Case::Batch { input: text, .. } | Case::Secret(text)) = failure.case.unwrap();
        text
    }

    fn stress(&self, cases: u64) -> Stress {
        let (program, referee) = (self.program.clone(), self.referee.clone());
        Stress { program, referee, seed: 1, cases: Some(cases), time: None }
    }
}

#[track_caller]
pub fn assert_ruled(report: &Report, verdict: Verdict, reason: &str) {
    assert_eq!(report.verdict, verdict, "{}", report.explanation());
    assert!(report.reason.contains(reason), "no `{reason}` in: {}", report.reason);
}
