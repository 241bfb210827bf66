//! A problem's solution and referee, or a changed copy of the solution.

use cf_bundler::{Bundle, Crates, Options};
use cf_judge::stress::{Outcome, StressTest};
use cf_judge::{Case, Judge, Plan, Problem, Profile, Program, Purpose, Report, Setup, Verdict};
use cf_project::Site;
use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use tempfile::TempDir;

pub static CRATES: LazyLock<Crates> =
    LazyLock::new(|| Crates::of_project(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap());

#[derive(Clone)]
pub struct Subject {
    pub problem: Problem,
    pub program: Program,
    setup: Setup,
    _folder: Option<Arc<TempDir>>,
}

impl Subject {
    pub fn build(name: &str) -> Self {
        let project = &CRATES.project;
        let problem = project.problem(name).unwrap();
        let plan =
            Plan { purpose: Purpose::Test, solution: Some(Profile::Debug), finds_overflow: false };
        let setup = Setup::prepare(project, &problem, &plan).unwrap().unwrap();
        Self { problem, program: setup.program.clone(), setup, _folder: None }
    }

    pub fn compiled(&self, bundle: &Bundle) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let executable = bundle.compile(folder.path()).unwrap();
        Self {
            problem: self.problem.clone(),
            program: Program::new(executable, self.program.limits),
            setup: self.setup.clone(),
            _folder: Some(Arc::new(folder)),
        }
    }

    /// The solution with a piece of its source replaced.
    pub fn changed(&self, old: &str, new: &str) -> Self {
        let source = fs::read_to_string(self.problem.solution().unwrap()).unwrap();
        assert_eq!(source.matches(old).count(), 1, "the solution must hold `{old}` once");
        let file = tempfile::Builder::new().suffix(".rs").tempfile().unwrap();
        fs::write(&file, source.replace(old, new)).unwrap();
        let bundle =
            cf_bundler::bundle(&CRATES, file.path(), &Options::new(Site::codeforces())).unwrap();
        self.compiled(&bundle)
    }

    pub fn judge(&self) -> Judge {
        self.setup().judge()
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
        match self.hunt(count).run(|_, _, _| ()).unwrap() {
            Outcome::Passed { cases } => assert_eq!(cases, count),
            Outcome::Failed(failure) => {
                panic!("{:?}\n{}", failure.case, failure.report.explanation())
            }
        }
    }

    /// The shrunk text of a case that gets a wrong answer.
    pub fn smallest_failure(&self) -> String {
        let hunt = self.hunt(1000);
        let Outcome::Failed(mut failure) = hunt.run(|_, _, _| ()).unwrap() else {
            panic!("the planted bug was not found")
        };
        hunt.shrink(&mut failure, &AtomicBool::new(false));
        assert_eq!(failure.report.verdict, Verdict::WrongAnswer);
        let (Case::Batch { input: text, .. } | Case::Secret(text)) = failure.case.unwrap();
        text
    }

    fn hunt(&self, cases: u64) -> StressTest {
        StressTest { setup: self.setup(), seed: 1, cases: Some(cases), time: None, is_large: false }
    }

    fn setup(&self) -> Setup {
        let mut setup = self.setup.clone();
        setup.program = self.program.clone();
        setup
    }
}

#[track_caller]
pub fn assert_ruled(report: &Report, verdict: Verdict, reason: &str) {
    assert_eq!(report.verdict, verdict, "{}", report.explanation());
    assert!(report.reason.contains(reason), "no `{reason}` in: {}", report.reason);
}
