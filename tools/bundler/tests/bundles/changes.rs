//! Nothing that is kept from one bundle may decide the next, once its library has changed.
//!
//! Each change makes `run` call the inherent method where it called the trait's. A paste that is pruned by
//! the earlier answer still compiles, and prints `trait`.

use crate::fixture;
use crate::scratch::{Scratch, judge, manifest, output_of};
use cf_bundler::Crates;
use libtest_mimic::Trial;
use std::fs::{self, File};
use std::path::Path;

pub fn trials() -> Vec<Trial> {
    trials![
        an_edit_of_the_library,
        an_edit_of_a_crate_below_it,
        an_edit_of_an_included_file,
        a_feature_that_is_turned_on,
        an_edit_of_the_solution,
        what_is_kept_may_be_damaged,
    ]
}

const BASE: &str = r#"
pub trait Name { fn name(&self) -> &'static str { "trait" } }
impl<T> Name for T {}
pub struct Plain;
pub struct Fancy;
impl Fancy { pub fn name(&self) -> &'static str { "inherent" } }
pub fn first() -> Plain { Plain }"#;

const MINE: &str = r#"
pub use base::*;
pub fn second() -> Plain { Plain }
include!("third.rs");
#[cfg(feature = "fancy")] pub const FOURTH: Fancy = Fancy;
#[cfg(not(feature = "fancy"))] pub const FOURTH: Plain = Plain;
pub fn run() { let _fancy = Fancy; print!("{:?}", [first().name(), second().name(), third().name(), FOURTH.name()]); }"#;

const SOLUTION: &str = r#"use mine::*; fn main() { run(); print!("{}", Plain.name()); }"#;

/// Cargo takes vendored libraries for a registry's, whose files seldom change.
fn project(name: &str, is_vendored: bool) -> Scratch {
    let (base, mine) = match is_vendored {
        true => ("base = '1'", "mine = { version = '1', features = [] }"),
        false => ("base.path = '../base'", "mine = { path = '../crates/mine', features = [] }"),
    };
    let sources = "source.crates-io.replace-with = 'own'\nsource.own.directory = '../crates'";
    let checksum = r#"{"files": {}, "package": "0"}"#;
    let features = "[features]\nfancy = []";
    let files = [
        ("crates/base/Cargo.toml", &*manifest("base", 2021, "")),
        ("crates/base/.cargo-checksum.json", checksum),
        ("crates/base/src/lib.rs", BASE),
        (
            "crates/mine/Cargo.toml",
            &manifest("mine", 2021, &format!("[dependencies]\n{base}\n{features}")),
        ),
        ("crates/mine/.cargo-checksum.json", checksum),
        ("crates/mine/src/lib.rs", MINE),
        ("crates/mine/src/third.rs", "pub fn third() -> Plain { Plain }"),
        (
            "solution/Cargo.toml",
            &manifest("solution", 2021, &format!("[dependencies]\n{mine}\n[workspace]")),
        ),
        ("solution/.cargo/config.toml", sources),
        ("solution/src/bin/a.rs", SOLUTION),
    ];
    Scratch::beside(&format!("changes/{name}-{is_vendored}"), "solution", files)
}

fn check(name: &str, file: &str, old: &str, new: &str) {
    for is_vendored in [false, true] {
        let mut project = project(name, is_vendored);
        let before = project.bundle("a", &judge("codeforces")).unwrap();
        assert!(!output_of(&before).unwrap().contains("inherent"));

        edit_unnoticed(&project.root.join(file), old, new);
        project.crates = Crates::of(cf_project::Project::find(&project.root).unwrap()).unwrap();
        let expected =
            fixture::run(&fixture::build_binary(&project.root, "a").unwrap(), "").unwrap();
        assert_eq!(expected.matches("inherent").count(), 1, "{expected}");
        let after = project.bundle("a", &judge("codeforces")).unwrap();
        assert_eq!(output_of(&after).unwrap(), expected);
    }
}

/// The file keeps its time, and in most of the tests its length.
fn edit_unnoticed(path: &Path, old: &str, new: &str) {
    let time = path.metadata().unwrap().modified().unwrap();
    fs::write(path, fs::read_to_string(path).unwrap().replace(old, new)).unwrap();
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

fn an_edit_of_the_library() {
    check("library", "../crates/mine/src/lib.rs", "Plain { Plain }", "Fancy { Fancy }");
}

fn an_edit_of_a_crate_below_it() {
    check("below", "../crates/base/src/lib.rs", "Plain { Plain }", "Fancy { Fancy }");
}

fn an_edit_of_an_included_file() {
    check("included", "../crates/mine/src/third.rs", "Plain { Plain }", "Fancy { Fancy }");
}

fn a_feature_that_is_turned_on() {
    check("feature", "Cargo.toml", "features = []", "features = ['fancy']");
}

fn an_edit_of_the_solution() {
    check("solution", "src/bin/a.rs", "Plain", "Fancy");
}

fn what_is_kept_may_be_damaged() {
    let project = project("damaged", true);
    let paste = || project.bundle("a", &judge("codeforces")).unwrap().text().to_owned();
    let first = paste();
    assert_eq!(paste(), first);
    cut_files_in_half(&project.root.join("target"));
    assert_eq!(paste(), first);
}

fn cut_files_in_half(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            cut_files_in_half(&path);
        } else {
            let bytes = fs::read(&path).unwrap();
            fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
        }
    }
}
