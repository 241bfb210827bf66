//! Each program in `tests/programs` prints the same from its bundle as from the cargo build.
//! Its lines that start with `//>` are its input.

use crate::fixture::{self, CRATES, EDITIONS, trial};
use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use std::path::Path;

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for group in ["contest", "breakers"] {
        for (name, path) in fixture::programs(group) {
            trials.push(trial(format!("programs::{group}::{name}"), move || check(&name, &path)));
        }
    }
    trials
}

fn check(name: &str, path: &Path) -> Result<()> {
    let source = std::fs::read_to_string(path)?;
    let input: Vec<_> = source.lines().filter_map(|line| line.strip_prefix("//> ")).collect();
    let input = input.join("\n");
    let expected = fixture::run(&fixture::build_binary(&CRATES.project.root, name)?, &input)?;
    ensure!(!expected.is_empty(), "it prints nothing");
    for edition in EDITIONS {
        let bundle = cf_bundler::bundle(&CRATES, path, &fixture::options(edition))?;
        let found = fixture::compile_and_run(&["-Dwarnings"], &bundle, &input)?;
        ensure!(found == expected, "edition {edition}: {found:?} is not {expected:?}");
    }
    Ok(())
}
