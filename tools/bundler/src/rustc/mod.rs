//! Compiles a bundle with bare `rustc`, as a judge does.

pub mod externs;
pub mod fault;
pub mod question;

use crate::assembly::Assembly;
use crate::crates::CrateId;
use crate::paste::Section;
use crate::{Bundle, Edition, MachineFault, Site};
use anyhow::{Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use cf_project::{Scratch, toolchain};
use std::path::{self, Path, PathBuf};
use std::{env, fs};

const ERRORS_SHOWN: usize = 3;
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

impl Compiler {
    /// Type-checks a text in some edition, and makes no executable.
    pub fn examine(
        &self,
        file_name: &str,
        text: &str,
        year: u16,
        arguments: &[String],
    ) -> Result<Diagnosis> {
        let folder = scratch(&self.work_folder)?;
        let mut rustc = Rustc::with(self.site.sets_online_judge, year).arg("--emit=metadata");
        rustc.arguments.extend([arguments, &self.externs].concat());
        rustc.run(file_name, text, folder.path())
    }

    /// Fails if the solution does not parse. Under a `cfg` that is off, rustc looks no further.
    pub fn check_syntax(&self, assembly: &Assembly) -> Result<()> {
        const OFF: &str = "#![cfg(any())]";
        let (source, year) =
            (assembly.source(CrateId::Solution), assembly.krate(CrateId::Solution).year());
        let text = format!("{OFF}{}", source.text());
        let diagnosis = self.examine(FILE_NAME, &text, year, &["--crate-type=lib".to_owned()])?;
        let Some((error, span)) = diagnosis.first_error() else { return Ok(()) };
        let offset: usize = (span.byte_start as usize).saturating_sub(OFF.len());
        Err(source.error(offset, format!("syntax error: {}", error.message)))
    }
}

pub(crate) fn scratch(work_folder: &Path) -> Result<Scratch, MachineFault> {
    Scratch::new(work_folder).map_err(|cause| MachineFault(format!("{cause:#}")))
}

pub struct Rustc {
    arguments: Vec<String>,
}

impl Rustc {
    pub(crate) fn with(sets_online_judge: bool, year: u16) -> Self {
        let mut arguments: Vec<String> = vec![format!("--edition={year}"), "-O".to_owned()];
        arguments.extend(sets_online_judge.then(|| "--cfg=ONLINE_JUDGE".to_owned()));
        arguments.extend(cf_project::stack_link_arg().map(|flag| format!("-Clink-arg={flag}")));
        Self { arguments }
    }

    pub fn arg(mut self, argument: &str) -> Self {
        self.arguments.push(argument.to_owned());
        self
    }

    /// Builds an executable in `folder`. An error points at the files that the bundle was made from.
    pub fn compile(mut self, bundle: &Bundle, folder: &Path) -> Result<PathBuf> {
        self.arguments.extend_from_slice(&bundle.compiler.externs);
        self.run(FILE_NAME, bundle.text(), folder)?.into_result(bundle)?;
        Ok(folder.join(FILE_NAME).with_extension(env::consts::EXE_EXTENSION))
    }

    fn run(self, file_name: &str, text: &str, folder: &Path) -> Result<Diagnosis> {
        let unwritable = |cause| MachineFault::of(format!("write to {}", folder.display()), cause);
        fs::write(folder.join(file_name), text).map_err(unwritable)?;
        let mut rustc = toolchain::rustc(&path::absolute(folder).map_err(unwritable)?);
        rustc.current_dir(folder).args(self.arguments).args(["--error-format=json", file_name]);
        // `env!("CARGO_..")` must fail here as it would there.
        for (name, _) in env::vars_os() {
            if name.to_string_lossy().starts_with("CARGO") {
                rustc.env_remove(name);
            }
        }
        let output =
            toolchain::output(&mut rustc).map_err(|cause| MachineFault::of("run rustc", cause))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let diagnostics =
            stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let diagnosis = Diagnosis { compiles: output.status.success(), diagnostics };
        if !diagnosis.compiles && diagnosis.errors().next().is_none() {
            let plain: String = stderr.lines().filter(|line| !line.starts_with('{')).collect();
            bail!(MachineFault(format!("rustc failed ({}) {plain}", output.status)));
        }
        for error in diagnosis.errors().filter(|error| error.spans.is_empty()) {
            // The first note of a failed link is the linker's command line.
            let notes = error.children.iter().map(|note| &*note.message);
            let mut notes = notes.filter(|note| !note.contains(".rlib\"")).flat_map(str::lines);
            if fault::blames_machine(&format!("error: {}", error.message)) {
                bail!(MachineFault(format!("rustc failed: {}", error.message)));
            } else if let Some(note) = notes.find(|note| fault::blames_machine(note)) {
                bail!(MachineFault(format!("rustc failed: {}: {note}", error.message)));
            }
        }
        Ok(diagnosis)
    }
}

impl Diagnosis {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|note| {
            note.level == DiagnosticLevel::Error && !note.message.starts_with("aborting due to")
        })
    }

    pub fn first_error(&self) -> Option<(&Diagnostic, &DiagnosticSpan)> {
        self.errors()
            .find_map(|error| Some((error, error.spans.iter().find(|span| span.is_primary)?)))
    }

    /// Each warning's lint, with each place that it points at.
    pub fn findings(&self) -> impl Iterator<Item = (&str, &Diagnostic, &DiagnosticSpan)> {
        self.diagnostics.iter().flat_map(|note| {
            let lint = note.code.as_ref().map_or("", |code| &code.code);
            note.spans.iter().filter(|span| span.is_primary).map(move |span| (lint, note, span))
        })
    }

    /// The errors of the text of `bundle`, if it has any.
    pub fn into_result(self, bundle: &Bundle) -> Result<()> {
        let errors: Vec<String> = self.errors().map(|error| describe(error, bundle)).collect();
        match errors.split_at(errors.len().min(ERRORS_SHOWN)) {
            ([], _) => Ok(()),
            (shown, []) => bail!("the bundle does not compile\n{}", shown.join("\n")),
            (shown, rest) => {
                bail!("the bundle does not compile\n{}\nand {} more", shown.join("\n"), rest.len())
            }
        }
    }
}

fn describe(error: &Diagnostic, bundle: &Bundle) -> String {
    let mut lines = vec![error.message.clone()];
    if let Some(primary) = error.spans.iter().find(|span| span.is_primary) {
        let span = users_span(primary, bundle);
        if let Some(origin) = bundle.source.origin(span.byte_start as usize) {
            lines[0] = format!("{origin}: {}", error.message);
        }
        lines.extend(
            span.text
                .first()
                .map(|line| format!("  | {}", cf_project::text::clip(line.text.trim()))),
        );
        lines.extend(primary.label.iter().map(|label| format!("  = {label}")));
        let (section, edition) = (bundle.section_at(span.byte_start as usize), bundle.edition());
        if let Some(Section { name, year, .. }) = section.filter(|s| s.year != edition.year()) {
            lines.push(format!(
                "  = {name} is written in edition {year}, and this paste in {edition}"
            ));
        }
    }
    let help = error
        .children
        .iter()
        .filter(|child| child.level == DiagnosticLevel::Help || error.spans.is_empty());
    lines.extend(help.take(2).map(|child| format!("  = {}", child.message)));
    lines.join("\n")
}

/// An error inside a macro belongs to the nearest call in the solution, or else to the outermost call.
fn users_span<'a>(mut span: &'a DiagnosticSpan, bundle: &Bundle) -> &'a DiagnosticSpan {
    while let Some(expansion) = &span.expansion {
        if span.file_name == FILE_NAME
            && bundle
                .section_at(span.byte_start as usize)
                .is_some_and(|s| s.part == CrateId::Solution)
        {
            break;
        }
        span = &expansion.span;
    }
    span
}
