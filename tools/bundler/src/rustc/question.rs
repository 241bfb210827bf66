//! A text that rustc is asked about, which knows where in the assembly each byte came from.

use super::{Compiler, Diagnosis};
use crate::assembly::{Assembly, Place};
use crate::crates::CrateId;
use crate::syntax::items::head_length;
use crate::syntax::lexer::lex;
use anyhow::Result;
use cargo_metadata::diagnostic::DiagnosticSpan;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// For each part, what is written in place of some ranges. One inside another is dropped.
pub type Changes = BTreeMap<CrateId, Vec<(Range<usize>, String)>>;

pub struct Question<'a> {
    pub file_name: String,
    pub text: String,
    assembly: &'a Assembly<'a>,
    changes: Changes,
    /// The stretches of `text` that are the assembly's own, in order, and where each came from.
    copies: Vec<(Range<usize>, Place)>,
}

impl<'a> Question<'a> {
    /// Writes some parts as a paste has them. `opening` is what starts the libraries' module, and they
    /// come before the solution, where none of its macros can reach them.
    pub fn of(
        assembly: &'a Assembly<'a>,
        parts: &[CrateId],
        opening: &str,
        mut changes: Changes,
    ) -> Result<Self> {
        for own in changes.values_mut() {
            own.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
        }
        let file_name: String = super::FILE_NAME.to_owned();
        let mut question =
            Self { file_name, text: String::new(), assembly, changes, copies: Vec::new() };
        let solution = assembly.source(CrateId::Solution);
        let head: usize = head_length(&lex(solution)?);
        let has_solution: bool = parts.contains(&CrateId::Solution);
        if has_solution {
            question.copy(CrateId::Solution, 0..head);
        }
        question.text += &format!("\n{opening}\n");
        for &part in parts.iter().filter(|&&part| part != CrateId::Solution) {
            question.text += &format!("pub mod {} {{\n", assembly.krate(part).name);
            question.copy(part, 0..assembly.source(part).text().len());
            question.text += "\n}\n";
        }
        question.text += "}\n";
        if has_solution {
            question.text.extend(assembly.glue.iter().map(|glue| glue.text()));
            question.copy(CrateId::Solution, head..solution.text().len());
        }
        Ok(question)
    }

    pub fn whole(assembly: &'a Assembly<'a>) -> Result<Self> {
        let parts: Vec<CrateId> = assembly.parts().collect();
        Self::of(assembly, &parts, &format!("mod {} {{", assembly.home), Changes::new())
    }

    pub fn ask(&self, compiler: &Compiler, year: u16, arguments: &[String]) -> Result<Diagnosis> {
        compiler.examine(&self.file_name, &self.text, year, arguments)
    }

    pub fn copy(&mut self, part: CrateId, range: Range<usize>) {
        let (mut done, end) = (range.start, (range.end..range.end, String::new()));
        let changes = self.changes.get(&part).into_iter().flatten();
        let inside =
            changes.filter(|(changed, _)| range.start <= changed.start && changed.end <= range.end);
        for (changed, replacement) in inside.chain([&end]) {
            let Some(kept) = self.assembly.source(part).text().get(done..changed.start) else {
                continue;
            };
            self.copies.push((self.text.len()..self.text.len() + kept.len(), (part, done)));
            self.text.extend([kept, replacement]);
            done = changed.end;
        }
    }

    /// Where a byte of the text came from.
    pub fn place(&self, offset: usize) -> Option<Place> {
        let index = self.copies.partition_point(|(range, _)| range.end <= offset);
        let (range, (part, start)) = self.copies.get(index)?;
        Some((*part, start + offset.checked_sub(range.start)?))
    }

    /// Where a span starts. One inside a macro from outside belongs to the call.
    pub fn place_of(&self, mut span: &DiagnosticSpan) -> Option<Place> {
        while span.file_name != self.file_name {
            span = &span.expansion.as_ref()?.span;
        }
        self.place(span.byte_start as usize)
    }
}
