//! Compiles a bundle with bare `rustc`, as a judge does.

pub mod externs;
mod question;

pub use question::{Changes, Question};

use crate::assembly::Assembly;
use crate::crates::CrateId;
use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use cf_project::{Edition, Scratch, Site, threads::joined, toolchain};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs, thread};

pub(crate) const FILE_NAME: &str = "solution.rs";

/// How one bundle is compiled.
#[derive(Clone, Debug)]
pub(crate) struct Compiler {
    pub site: &'static Site,
    pub edition: Edition,
    /// The arguments for the crates that are left to the judge.
    pub externs: Vec<String>,
    pub work_folder: PathBuf,
}

pub(crate) struct Diagnosis {
    pub compiles: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// The machine failed and the code did not: no rustc or linker, a full disk, or a folder that
/// cannot be written to.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct MachineFault(pub anyhow::Error);

impl Compiler {
    /// Type-checks a text in some edition, and makes no executable.
    pub fn examine(&self, file: &str, text: &str, year: u16, flags: &[&str]) -> Result<Diagnosis> {
        let (mut rustc, folder) = self.command(year)?;
        run(rustc.arg("--emit=metadata").args(flags), file, text, folder.path())
    }

    fn command(&self, year: u16) -> Result<(Command, Scratch)> {
        let folder: Scratch = Scratch::new(&self.work_folder).map_err(MachineFault)?;
        let mut rustc: Command = toolchain::rustc(folder.path());
        rustc.args(self.arguments(year, self.site.flag));
        Ok((rustc, folder))
    }

    /// The judge's command line.
    pub fn arguments(&self, year: u16, flag: Option<&str>) -> Vec<String> {
        let mut arguments: Vec<String> = vec![format!("--edition={year}"), "-O".to_owned()];
        arguments.extend(flag.map(|flag| format!("--cfg={flag}")));
        arguments.extend_from_slice(&self.externs);
        arguments
    }

    /// Fails if the solution does not parse. Under a `cfg` that is off, rustc looks no further.
    pub fn check_syntax(&self, assembly: &Assembly) -> Result<()> {
        const OFF: &str = "#![cfg(any())]";
        let source = assembly.source(CrateId::Solution);
        let year: u16 = assembly.krate(CrateId::Solution).year();
        let text = format!("{OFF}{}", source.text());
        let diagnosis = self.examine(FILE_NAME, &text, year, &["--crate-type=lib"])?;
        let Some((error, span)) = diagnosis.first_error() else { return Ok(()) };
        let offset: usize = (span.byte_start as usize).saturating_sub(OFF.len());
        Err(source.error(offset, format!("syntax error: {}", error.message)))
    }
}

/// Writes a text into `folder`, and runs rustc on it there, or a program with the same command line.
fn output(rustc: &mut Command, file_name: &str, text: &str, folder: &Path) -> Result<Output> {
    let written = fs::write(folder.join(file_name), text);
    written.context(format!("cannot write to {}", folder.display())).map_err(MachineFault)?;
    rustc.current_dir(folder).arg(file_name);
    // `env!("CARGO_..")` must fail here as it would there.
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("CARGO") {
            rustc.env_remove(name);
        }
    }
    Ok(toolchain::output(rustc).context("cannot run rustc").map_err(MachineFault)?)
}

/// The same, and reads the diagnostics.
pub(crate) fn run(rustc: &mut Command, file: &str, text: &str, folder: &Path) -> Result<Diagnosis> {
    let output: Output = output(rustc.arg("--error-format=json"), file, text, folder)?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    let diagnosis = Diagnosis { compiles: output.status.success(), diagnostics: parse(&stderr)? };
    if !diagnosis.compiles && !diagnosis.errors().any(toolchain::blames_code) {
        let errors = diagnosis.errors().flat_map(|error| &error.rendered).flat_map(|e| e.lines());
        // The line that lists every library is the linker's command line.
        let said =
            errors.chain(stderr.lines()).filter(|l| !l.starts_with('{') && !l.contains(".rlib\""));
        let said: String = said.collect::<Vec<&str>>().join("\n");
        bail!(MachineFault(anyhow!("rustc failed ({}): {}", output.status, said.trim_end())));
    }
    Ok(diagnosis)
}

/// A diagnostic is nested as deep as the macro calls that led to it, so the stack grows with its length.
fn parse(stderr: &str) -> Result<Vec<Diagnostic>> {
    let diagnostic = |line: &str| {
        let mut json = serde_json::Deserializer::from_str(line);
        json.disable_recursion_limit();
        json.into_iter().next()?.ok()
    };
    let longest: usize = stderr.lines().map(str::len).max().unwrap_or(0);
    let parser = thread::Builder::new().stack_size((1 << 20) + 32 * longest);
    let all = || stderr.lines().filter_map(diagnostic).collect();
    thread::scope(|scope| Ok(joined(parser.spawn_scoped(scope, all)?.join())))
}

impl Diagnosis {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|note| {
            note.level == DiagnosticLevel::Error && !note.message.starts_with("aborting due to")
        })
    }

    pub fn first_error(&self) -> Option<(&Diagnostic, &DiagnosticSpan)> {
        self.errors().find_map(|e| Some((e, e.spans.iter().find(|span| span.is_primary)?)))
    }

    /// Each warning's lint, with each place that it points at.
    pub fn findings(&self) -> impl Iterator<Item = (&str, &Diagnostic, &DiagnosticSpan)> {
        self.diagnostics.iter().flat_map(|note| {
            let lint = note.code.as_ref().map_or("", |code| &code.code);
            note.spans.iter().filter(|span| span.is_primary).map(move |span| (lint, note, span))
        })
    }
}
