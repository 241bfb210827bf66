//! Solutions on libraries of several crates. `tests/libraries.txt` holds them, and gives the format.

use crate::fixture;
use crate::scratch::{Scratch, judge, manifest, output_of};
use anyhow::{Result, bail, ensure};
use std::collections::BTreeMap;

const EXPECTATIONS: [&str; 7] =
    ["prints", "holds", "warns", "refused", "paste", "judge", "manifest"];

/// The text under each heading, by the heading's words.
type Case = Vec<(Vec<&'static str>, &'static str)>;

fn cases() -> Vec<(String, Case)> {
    let parse = |text: &'static str| {
        let mut sections = text.split("\n--- ");
        let name = sections.next().unwrap().trim().to_owned();
        let section = |text: &'static str| {
            let (heading, body) = text.split_once('\n').unwrap_or((text, ""));
            (heading.split_whitespace().collect(), body.trim())
        };
        (name, sections.map(section).collect())
    };
    include_str!("../libraries.txt").split("\n=== ").skip(1).map(parse).collect()
}

fn section(case: &Case, heading: &[&str]) -> Option<&'static str> {
    case.iter().find(|(words, _)| words == heading).map(|(_, body)| *body)
}

fn project(name: &str, case: &Case) -> Scratch {
    let mut files = BTreeMap::new();
    for (words, code) in case.iter().filter(|(words, _)| !EXPECTATIONS.contains(&words[0])) {
        let (folder, is_solution) = (words[0], words[0] == "solution");
        let year = words.iter().find_map(|word| word.parse().ok()).unwrap_or(2021);
        let (package, major) = folder.split_once('-').unwrap_or((folder, "1"));
        let mut tables = "[dependencies]\n".to_owned();
        for other in words[1..].iter().filter(|word| word.parse::<u16>().is_err()) {
            tables += &format!("{}.path = '../{other}'\n", other.split('-').next().unwrap());
        }
        tables += section(case, &["manifest", folder]).unwrap_or_default();
        tables += if is_solution { "\n[workspace]\n[profile.dev]\ndebug = false" } else { "" };
        let text = manifest(package, year, &tables).replace("1.2.3", &format!("{major}.0.0"));
        files.insert(format!("{folder}/Cargo.toml"), text);
        let file = if is_solution { "bin/a.rs" } else { "lib.rs" };
        files.insert(format!("{folder}/src/{file}"), (*code).to_owned());
        if tables.contains("[build-dependencies]") {
            files.insert(format!("{folder}/build.rs"), "fn main() {}".to_owned());
        }
    }
    Scratch::beside(name, "solution", files)
}

fn check(name: &str, case: &Case) -> Result<()> {
    let mut options = judge(section(case, &["judge"]).unwrap_or("codeforces"));
    options.may_raise_edition = true;
    let made = project(name, case).bundle("a", &options);
    let ran = made.and_then(|bundle| Ok((output_of(&bundle)?, bundle)));
    let ((printed, bundle), warning) = match (ran, section(case, &["refused"])) {
        (Err(error), Some(parts)) => {
            let error = format!("{error:#}").replace('\\', "/");
            ensure!(parts.lines().all(|part| error.contains(part)), "{error}");
            return Ok(());
        }
        (Ok(_), Some(_)) => bail!("it was not refused"),
        (ran, None) => (ran?, section(case, &["warns"])),
    };
    let (text, warnings) = (
        bundle.text(),
        [bundle.objections(), bundle.warnings()].concat().join("\n").replace('\\', "/"),
    );
    match warning {
        Some(part) => ensure!(warnings.contains(part), "it warns: {warnings:?}"),
        None => {
            ensure!(warnings.is_empty(), "it warns: {warnings}");
            ensure!(Some(printed.trim()) == section(case, &["prints"]), "{printed:?} from\n{text}");
        }
    }
    let is_raised = section(case, &["paste", "2024"]).is_some();
    ensure!((bundle.edition() != options.edition) == is_raised, "it is in {}", bundle.edition());
    ensure!(text.starts_with("// Submit this as Rust 2024.\n") == is_raised, "{text}");
    ensure!(text.contains(section(case, &["holds"]).unwrap_or_default()), "{text}");
    ensure!(!text.contains("123456"), "it holds unused code:\n{text}");
    Ok(())
}

#[test]
fn each_bundle_keeps_the_meaning_or_says_where_it_cannot() {
    assert!(cases().len() >= 40);
    fixture::check_all(&cases(), check);
}

#[test]
#[ignore = "checks the cases, not the bundler"]
fn each_case_prints_what_it_says_under_cargo() {
    fixture::check_all(&cases(), |name, case| {
        let project = project(&format!("{name}-by-cargo"), case);
        let printed = fixture::run(&fixture::build_binaries(&project.root).join("a"), "")?;
        ensure!(Some(printed.trim()) == section(case, &["prints"]), "it prints {printed:?}");
        Ok(())
    });
}
