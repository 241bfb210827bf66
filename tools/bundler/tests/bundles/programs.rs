//! Each program in `tests/programs` prints the same from its bundle as from the cargo build.
//! Its lines that start with `//>` are its input.

use crate::fixture::{self, CRATES, EDITIONS};
use anyhow::ensure;
use std::path::PathBuf;
use std::sync::LazyLock;

static BUILT: LazyLock<PathBuf> = LazyLock::new(|| fixture::build_binaries(&CRATES.project.root));

fn check_group(group: &str) {
    fixture::check_all(&fixture::programs(group), |name, path| {
        let source = std::fs::read_to_string(path)?;
        let input: Vec<_> = source.lines().filter_map(|line| line.strip_prefix("//> ")).collect();
        let expected = fixture::run(&BUILT.join(name), &input.join("\n"))?;
        ensure!(!expected.is_empty(), "it prints nothing");
        for edition in EDITIONS {
            let bundle = cf_bundler::bundle(&CRATES, path, &fixture::options(edition))?;
            let flags = &["-Dwarnings"];
            let found = fixture::compile_and_run(flags, &bundle, &input.join("\n"))?;
            ensure!(found == expected, "edition {edition}: {found:?} is not {expected:?}");
        }
        Ok(())
    });
}

#[test]
fn contestants_programs_behave_as_their_cargo_builds() {
    check_group("contest");
}

#[test]
fn programs_that_break_bundlers_behave_as_their_cargo_builds() {
    check_group("breakers");
}
