//! A text that rustc is asked about, which knows where in the assembly each byte came from.

use super::{Compiler, Diagnosis};
use crate::assembly::{Assembly, Place};
use crate::crates::CrateId;
use crate::syntax::{head_length, lex};
use anyhow::Result;
use cargo_metadata::diagnostic::DiagnosticSpan;
use cf_project::Scratch;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

/// For each crate, what is written in place of some ranges. One inside another is dropped.
pub type Changes = HashMap<CrateId, Vec<(Range<usize>, String)>>;

pub struct Question<'a> {
    pub file_name: String,
    pub text: String,
    assembly: &'a Assembly<'a>,
    /// The stretches of `text` that are the assembly's own, in order, and where each came from.
    copies: Vec<(Range<usize>, Place)>,
}

impl<'a> Question<'a> {
    /// Writes some crates as a paste has them. `opening` is what starts the libraries' module, and they
    /// come before the solution, where none of its macros can reach them.
    pub fn of(
        assembly: &'a Assembly<'a>,
        ids: &[CrateId],
        opening: &str,
        mut changes: Changes,
    ) -> Result<Self> {
        for own in changes.values_mut() {
            own.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
        }
        let (file_name, text) = (super::FILE_NAME.to_owned(), String::new());
        let mut question = Self { file_name, text, assembly, copies: Vec::new() };
        let solution = assembly.source(CrateId::Solution);
        let head: usize = head_length(&lex(solution)?);
        let has_solution: bool = ids.contains(&CrateId::Solution);
        if has_solution {
            question.copy(CrateId::Solution, 0..head, &changes);
        }
        question.text += &format!("\n{opening}\n");
        for &id in ids.iter().filter(|&&id| id != CrateId::Solution) {
            question.text += &format!("pub mod {} {{\n", assembly.krate(id).name);
            question.copy(id, 0..assembly.source(id).text().len(), &changes);
            question.text += "\n}\n";
        }
        question.text += "}\n";
        if has_solution {
            question.copy(CrateId::Solution, head..solution.text().len(), &changes);
        }
        Ok(question)
    }

    pub fn whole(assembly: &'a Assembly<'a>) -> Result<Self> {
        Self::changed(assembly, "", Changes::new())
    }

    /// The whole program, with `start` after the solution's own inner attributes.
    pub fn changed(assembly: &'a Assembly<'a>, start: &str, changes: Changes) -> Result<Self> {
        let all: Vec<CrateId> = assembly.ids().collect();
        Self::of(assembly, &all, &format!("{start} mod {} {{", assembly.home), changes)
    }

    /// If the text compiles, gives the warnings, one line each, and the folder with rustc's output.
    /// As JSON, each warning would hold all the macro calls that led to it.
    pub fn run(&self, compiler: &Compiler, flags: &[&str]) -> Result<Option<(String, Scratch)>> {
        let (mut rustc, folder) = compiler.command(compiler.edition.year())?;
        rustc.args(["--error-format=short", "--color=never", "--cap-lints=allow"]).args(flags);
        let output = super::output(&mut rustc, &self.file_name, &self.text, folder.path())?;
        let warnings: String = String::from_utf8_lossy(&output.stderr).into_owned();
        Ok(output.status.success().then_some((warnings, folder)))
    }

    /// Type-checks the text in some edition, with no lints but those that the arguments force.
    pub fn ask(&self, compiler: &Compiler, year: u16, arguments: &[&str]) -> Result<Diagnosis> {
        let arguments: Vec<&str> = [&["--cap-lints=allow"], arguments].concat();
        compiler.examine(&self.file_name, &self.text, year, &arguments)
    }

    fn copy(&mut self, id: CrateId, range: Range<usize>, changes: &Changes) {
        let (mut done, end) = (range.start, (range.end..range.end, String::new()));
        let changes = changes.get(&id).into_iter().flatten();
        let inside =
            changes.filter(|(changed, _)| range.start <= changed.start && changed.end <= range.end);
        for (changed, replacement) in inside.chain([&end]) {
            let Some(kept) = self.assembly.source(id).text().get(done..changed.start) else {
                continue;
            };
            self.copies.push((self.text.len()..self.text.len() + kept.len(), (id, done)));
            self.text.extend([kept, replacement]);
            done = changed.end;
        }
    }

    /// Where a byte of the text came from. Added text counts as the place where it was added.
    pub fn place(&self, offset: usize) -> Option<Place> {
        let index = self.copies.partition_point(|(range, _)| range.end <= offset);
        let (range, (id, start)) = self.copies.get(index)?;
        Some((*id, start + offset.saturating_sub(range.start)))
    }

    /// Where the last byte of a span came from.
    pub fn end_of(&self, span: &DiagnosticSpan) -> Option<Place> {
        self.place((span.byte_end as usize).saturating_sub(1))
    }

    /// Where a span starts, unless that is in added text. One inside a macro from outside belongs to the call.
    pub fn place_of(&self, mut span: &DiagnosticSpan) -> Option<Place> {
        while span.file_name != self.file_name {
            span = &span.expansion.as_ref()?.span;
        }
        let start: usize = span.byte_start as usize;
        self.place(start).filter(|_| self.copies.iter().any(|(range, _)| range.contains(&start)))
    }
}
