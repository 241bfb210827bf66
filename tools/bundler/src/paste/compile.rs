//! Builds a bundle as its judge would. An error points at the files that the bundle was made from.

use super::{Bundle, Section};
use crate::crates::CrateId;
use crate::rustc::{self, Diagnosis, FILE_NAME};
use anyhow::{Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use cf_project::text::{clip, first_few};
use cf_project::{stack_link_arg, toolchain};
use std::env::consts::EXE_EXTENSION;
use std::path::{self, Path, PathBuf};
use std::process::Command;

const ERRORS_SHOWN: usize = 3;

impl Bundle {
    /// Builds an executable in `folder`, with a flag such as the judge's `ONLINE_JUDGE`. Some systems fix
    /// the size of the stack when linking.
    pub fn compile(&self, folder: &Path, flag: Option<&str>, stack_bytes: u64) -> Result<PathBuf> {
        let mut rustc: Command = toolchain::rustc(&path::absolute(folder)?);
        // With this, a nightly rustc refuses `#![feature]` as the judge's does.
        rustc.env("RUSTC_BOOTSTRAP", "-1");
        rustc.args(self.compiler.arguments(self.edition().year(), flag));
        rustc.args(stack_link_arg(stack_bytes).map(|arg| format!("-Clink-arg={arg}")));
        self.fail_on_errors(&rustc::run(&mut rustc, FILE_NAME, self.text(), folder)?)?;
        Ok(folder.join(FILE_NAME).with_extension(EXE_EXTENSION))
    }

    /// Gives a compiler the judge's arguments, and a text that has the offsets of the bundle's.
    pub(crate) fn ask(&self, rustc: &mut Command, text: &str, folder: &Path) -> Result<Diagnosis> {
        rustc.args(self.compiler.arguments(self.edition().year(), self.compiler.site.flag));
        rustc::run(rustc, FILE_NAME, text, folder)
    }

    pub(crate) fn type_check(&self) -> Result<Diagnosis> {
        self.compiler.examine(FILE_NAME, self.text(), self.edition().year(), &[])
    }

    pub(super) fn fail_on_errors(&self, diagnosis: &Diagnosis) -> Result<()> {
        let errors: Vec<String> = diagnosis.errors().map(|error| self.describe(error)).collect();
        let errors: Vec<String> = first_few(errors, ERRORS_SHOWN, "more");
        ensure!(errors.is_empty(), "the bundle does not compile\n{}", errors.join("\n"));
        Ok(())
    }

    /// A message, led by the file and line that a diagnostic points at.
    pub(crate) fn at(&self, diagnostic: &Diagnostic, message: String) -> String {
        let Some(span) = self.users_span(diagnostic) else { return message };
        self.source.error(span.byte_start as usize, message).to_string()
    }

    pub(crate) fn code_at(&self, span: &DiagnosticSpan) -> Option<&str> {
        let range = span.byte_start as usize..span.byte_end as usize;
        self.text().get(range).filter(|code| span.file_name == FILE_NAME && !code.contains('\n'))
    }

    fn describe(&self, error: &Diagnostic) -> String {
        let mut lines: Vec<String> = vec![self.at(error, error.message.clone())];
        if let Some(span) = self.users_span(error) {
            lines.extend(span.text.first().map(|line| format!("  | {}", clip(line.text.trim()))));
            let primary = error.spans.iter().find(|span| span.is_primary);
            lines.extend(primary.and_then(|span| Some(format!("  = {}", span.label.as_ref()?))));
            let edition: u16 = self.edition().year();
            let other = self.section_of(span).filter(|section| section.year != edition);
            lines.extend(other.map(|Section { name, year, .. }| {
                format!("  = {name} is written in edition {year}, and this paste in {edition}")
            }));
        }
        let is_help =
            |note: &&Diagnostic| note.level == DiagnosticLevel::Help || error.spans.is_empty();
        let help = error.children.iter().filter(is_help);
        lines.extend(help.take(2).map(|note| format!("  = {}", note.message)));
        lines.join("\n")
    }

    /// An error inside a macro belongs to the nearest call in the solution, or else to the outermost call.
    fn users_span<'a>(&self, error: &'a Diagnostic) -> Option<&'a DiagnosticSpan> {
        let mut span: &DiagnosticSpan = error.spans.iter().find(|span| span.is_primary)?;
        while let Some(expansion) = &span.expansion
            && self.section_of(span).is_none_or(|section| section.id != CrateId::Solution)
        {
            span = &expansion.span;
        }
        Some(span)
    }

    fn section_of(&self, span: &DiagnosticSpan) -> Option<&Section> {
        let offset: usize = span.byte_start as usize;
        self.sections.iter().find(|s| span.file_name == FILE_NAME && s.range.contains(&offset))
    }
}
