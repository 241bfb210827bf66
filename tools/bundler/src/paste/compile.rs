//! Builds a bundle as its judge would. An error points at the files that the bundle was made from.

use super::{Bundle, Section};
use crate::crates::CrateId;
use crate::rustc::{self, Diagnosis, FILE_NAME};
use crate::syntax::lexer::lex;
use crate::syntax::tokens::find;
use anyhow::{Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use cf_project::{stack_link_arg, toolchain};
use std::env::consts::EXE_EXTENSION;
use std::path::{self, Path, PathBuf};
use std::process::Command;

const ERRORS_SHOWN: usize = 3;

impl Bundle {
    /// Builds an executable in `folder`.
    pub fn compile(&self, folder: &Path) -> Result<PathBuf> {
        self.build(folder, self.compiler.site.sets_online_judge)
    }

    /// Builds one with no `ONLINE_JUDGE`, if the judge sets that and the code branches on it.
    pub fn compile_without_flag(&self, folder: &Path) -> Result<Option<PathBuf>> {
        let tokens = lex(&self.source)?;
        let flags = find(&tokens, |list, at| list[at].text.trim_matches('"') == "ONLINE_JUDGE");
        let differs: bool = self.compiler.site.sets_online_judge && !flags.is_empty();
        differs.then(|| self.build(folder, false)).transpose()
    }

    fn build(&self, folder: &Path, sets_online_judge: bool) -> Result<PathBuf> {
        let mut rustc: Command = toolchain::rustc(&path::absolute(folder)?);
        rustc.args(self.compiler.arguments(self.edition().year(), sets_online_judge));
        rustc.args(stack_link_arg(self.options.stack_bytes).map(|arg| format!("-Clink-arg={arg}")));
        self.fail_on_errors(&rustc::run(&mut rustc, FILE_NAME, self.text(), folder)?)?;
        Ok(folder.join(FILE_NAME).with_extension(EXE_EXTENSION))
    }

    pub(super) fn fail_on_errors(&self, diagnosis: &Diagnosis) -> Result<()> {
        let errors: Vec<String> = diagnosis.errors().map(|error| describe(error, self)).collect();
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
