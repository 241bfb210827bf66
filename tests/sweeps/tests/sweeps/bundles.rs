//! The files that are pasted pass the same samples and referees as the cargo builds.

use crate::subject::{CRATES, Subject};
use crate::{gold_miner, palindromic_paths, valentines_day};
use cf_bundler::{Edition, Rustc};
use cf_judge::samples;

fn check(subject: &Subject) {
    for edition in [Edition::E2021, Edition::E2024] {
        let source = subject.problem.solution().unwrap();
        let bundle = cf_bundler::bundle(&CRATES, source, edition).unwrap();
        assert!(bundle.text().len() <= 32_000, "{} bytes", bundle.text().len());
        assert!(bundle.text().starts_with(&std::fs::read_to_string(source).unwrap()));

        let pasted = subject.compiled(&bundle, Rustc::new(edition).arg("-Dwarnings"));
        let samples = samples::list(&subject.problem).unwrap();
        pasted.assert_passes(samples.iter().map(|sample| sample.read().unwrap()));
        pasted.assert_passes_seeded(20);
    }
}

#[test]
fn gold_miner() {
    check(&gold_miner::SUBJECT);
}

#[test]
fn palindromic_paths() {
    check(&palindromic_paths::SUBJECT);
}

#[test]
fn valentines_day() {
    check(&valentines_day::SUBJECT);
}
