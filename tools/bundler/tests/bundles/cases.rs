//! Runs the cases in `tests/cases`. `case_files.rs` gives their format.

use crate::case_files::{self, Case};
use crate::fixture::{self, trial};
use crate::scratch::Scratch;
use anyhow::{Result, bail, ensure};
use cf_bundler::{Bundle, Options};
use libtest_mimic::Trial;
use std::fs;

pub fn trials() -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for case in case_files::read_all()? {
        if let Some(prints) = case.cargo_prints.clone().or(case.prints.clone()) {
            let (name, case) = (format!("{}::under_cargo", case.name), case.clone());
            trials.push(trial(name, move || check_cargo(&case, &prints)).with_ignored_flag(true));
        }
        trials.push(trial(case.name.clone(), move || check_pastes(&case)));
    }
    Ok(trials)
}

fn project(case: &Case, purpose: &str) -> Scratch {
    let folder = format!("{purpose}/{}", case.name.replace("::", "/"));
    Scratch::beside(&folder, "solution", &case.files)
}

fn check_cargo(case: &Case, expected: &str) -> Result<()> {
    let root = project(case, "cargo").root;
    fs::create_dir_all(root.join(".cargo"))?;
    fs::write(root.join(".cargo/config.toml"), format!("build.rustflags = {:?}", case.flags))?;
    let program = fixture::build_binary(&root, "a")?;
    let printed = fixture::run(&program, &case.input)?;
    ensure!(printed.trim() == expected, "the cargo build prints {printed:?}");
    Ok(())
}

fn check_pastes(case: &Case) -> Result<()> {
    let project = project(case, "paste");
    let flags: Vec<&str> = case.flags.iter().map(String::as_str).collect();
    let run = |bundle: &Bundle| fixture::compile_and_run(&flags, bundle, &case.input);
    for options in &case.pastes {
        let made = project.bundle("a", options);
        match made.and_then(|bundle| Ok((run(&bundle)?, bundle))) {
            Ok((printed, bundle)) => {
                if let Err(error) = check_paste(case, options, &bundle, &printed) {
                    let file = project.root.join("paste.rs");
                    fs::write(&file, bundle.text())?;
                    bail!("{error}\nthe paste is in {}", file.display());
                }
            }
            Err(error) => {
                let error = format!("{error:#}").replace('\\', "/");
                let is_expected = case.refused.iter().all(|part| error.contains(part));
                ensure!(!case.refused.is_empty() && is_expected, "{error}");
            }
        }
    }
    Ok(())
}

fn check_paste(case: &Case, options: &Options, bundle: &Bundle, printed: &str) -> Result<()> {
    ensure!(case.refused.is_empty(), "it was not refused");
    ensure!(are_expected(&bundle.warnings, &case.warns), "it warns: {:?}", bundle.warnings);
    ensure!(are_expected(&bundle.objections, &case.objects), "it objects: {:?}", bundle.objections);
    if case.objects.is_empty() {
        ensure!(Some(printed.trim()) == case.prints.as_deref(), "it prints {printed:?}");
    }

    let (text, edition) = (bundle.text(), bundle.edition());
    ensure!((edition != options.edition) == case.is_raised_to_2024, "it is in edition {edition}");
    let names_its_edition = text.starts_with("// Submit this as Rust 2024.\n");
    ensure!(names_its_edition == case.is_raised_to_2024, "its first line is wrong");
    for part in &case.holds {
        ensure!(text.contains(part), "it lacks `{part}`");
    }
    for part in case.lacks.iter().map(String::as_str).chain(["123456"]) {
        ensure!(!text.contains(part), "it holds `{part}`");
    }
    ensure!(case.at_most.is_none_or(|most| text.len() <= most), "it has {} bytes", text.len());
    Ok(())
}

/// Whether each message holds one of the parts, and each part is in a message.
fn are_expected(messages: &[String], parts: &[String]) -> bool {
    let holds = |message: &String, part: &String| message.replace('\\', "/").contains(part);
    messages.iter().all(|message| parts.iter().any(|part| holds(message, part)))
        && parts.iter().all(|part| messages.iter().any(|message| holds(message, part)))
}
