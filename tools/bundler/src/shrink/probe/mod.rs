//! Asks rustc which parts of the libraries are unused.
//!
//! rustc sees one configuration, and the judge's may be another. So it is asked under every value of
//! the conditions that the program has, and only what is unused under all of them counts.

mod conditions;
mod text;

use crate::assembly::{Assembly, Lexed, Place};
use crate::crates::CrateId;
use crate::rustc::question::Question;
use crate::rustc::{Compiler, Diagnosis, FILE_NAME};
use crate::syntax::imports::{self, Import};
use crate::syntax::tokens::{text_before, walk};
use anyhow::Result;
use conditions::Conditions;
use std::collections::HashSet;

/// Each condition doubles the number of questions.
const MAX_CONDITIONS: usize = 3;

#[derive(Default)]
pub struct Unused {
    /// Where the name of an item ends, or the pattern of a macro's rule.
    pub code: HashSet<Place>,
    /// Where an import ends.
    pub imports: HashSet<Place>,
}

pub enum Answer {
    /// With the first crate that the solution names and rustc does not know, and the offset of the name.
    Broken {
        missing_crate: Option<(String, usize)>,
    },
    /// No error was seen, but not every configuration could be tried.
    Undecided,
    Unused(Unused),
}

pub fn ask(assembly: &Assembly, compiler: &Compiler) -> Result<Answer> {
    let lexed = assembly.lex()?;
    if is_tangled(&lexed) {
        return Ok(Answer::Undecided);
    }
    let conditions = Conditions::of(&lexed).filter(|found| found.count() <= MAX_CONDITIONS);
    let plain = text::write(assembly, &lexed, &Conditions::default())?;
    let switches = conditions.as_ref().filter(|found| found.count() > 0);
    let switched = switches.map(|found| text::write(assembly, &lexed, found)).transpose()?;
    let mut questions: Vec<(&Question, Vec<String>)> = vec![(&plain, Vec::new())];
    if let Some((probe, found)) = switched.as_ref().zip(switches) {
        questions.extend(found.settings().map(|flags| (probe, flags)));
    }

    let examine = |(probe, flags): &(&Question, Vec<String>)| {
        // Where `dead_code` is allowed, code counts as used. So all of the solution does.
        let lints = ["-Aunused", "--cap-lints=warn"].map(str::to_owned);
        probe.ask(compiler, compiler.edition.year(), &[&lints[..], flags].concat())
    };
    let diagnoses: Vec<Diagnosis> = std::thread::scope(|scope| {
        let threads: Vec<_> =
            questions.iter().map(|asked| scope.spawn(|| examine(asked))).collect();
        let join = |thread: std::thread::ScopedJoinHandle<_>| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        threads.into_iter().map(join).collect::<Result<_>>()
    })?;

    if !diagnoses[0].compiles {
        return Ok(Answer::Broken { missing_crate: missing_crate(&diagnoses[0], &plain) });
    }
    if conditions.is_none() || diagnoses.iter().any(|diagnosis| !diagnosis.compiles) {
        return Ok(Answer::Undecided);
    }
    let everywhere = |lints: &[&str]| {
        let each = questions
            .iter()
            .zip(&diagnoses)
            .map(|((probe, _), diagnosis)| ends(diagnosis, probe, lints));
        each.reduce(|all, next| &all & &next).unwrap_or_default()
    };
    let code = everywhere(&["dead_code", "unused_macro_rules"]);
    Ok(Answer::Unused(Unused { code, imports: everywhere(&["unused_imports"]) }))
}

/// rustc takes hours over many modules that all pass on one another's names with `pub use ..::*`.
fn is_tangled(lexed: &Lexed) -> bool {
    const MANY: usize = 10;
    let mut hubs = 0;
    for tokens in lexed.values() {
        walk(tokens, &mut |list, index| {
            let body = &list[index].children;
            let public = (0..body.len()).filter(|&index| text_before(body, index) == "pub");
            let imports = public.flat_map(|index| imports::at(body, index));
            hubs += usize::from(imports.filter(Import::is_glob).count() >= MANY);
        });
    }
    hubs >= MANY
}

/// Where the findings of some lints end.
fn ends(diagnosis: &Diagnosis, probe: &Question, lints: &[&str]) -> HashSet<Place> {
    let spans =
        diagnosis.findings().filter(|(lint, ..)| lints.contains(lint)).map(|(.., span)| span);
    let written = spans.filter(|span| span.file_name == FILE_NAME && span.expansion.is_none());
    let last_bytes =
        written.filter_map(|span| probe.place((span.byte_end as usize).checked_sub(1)?));
    last_bytes.map(|(part, offset)| (part, offset + 1)).collect()
}

fn missing_crate(diagnosis: &Diagnosis, probe: &Question) -> Option<(String, usize)> {
    diagnosis.findings().find_map(|(_, error, span)| {
        let said = format!("{} {}", error.message, span.label.as_deref().unwrap_or_default());
        let (_, rest) =
            said.split_once("unlinked crate `").or(said.split_once("find crate for `"))?;
        let (part, offset) = probe.place(span.byte_start as usize)?;
        (part == CrateId::Solution).then_some((rest.split('`').next()?.to_owned(), offset))
    })
}
