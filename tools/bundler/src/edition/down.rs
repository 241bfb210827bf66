//! Finds the newer code that an older edition rejects or reads differently. rustc cannot rewrite that.

use super::{CHANGES, LINTS_OF_2024, is_noise, may_differ, temporaries, warning_of};
use crate::assembly::{Assembly, Warning};
use crate::crates::CrateId;
use crate::names::Calls;
use crate::rustc::{Compiler, Question};
use anyhow::Result;

pub fn warnings_about_newer_code(assembly: &Assembly, compiler: &Compiler) -> Result<Vec<Warning>> {
    let edition = compiler.edition;
    let is_newer = |id: CrateId| assembly.krate(id).year() > edition.year();
    if !assembly.ids().any(is_newer) {
        return Ok(Vec::new());
    }
    let (lexed, whole) = (assembly.lex()?, Question::whole(assembly)?);
    let diagnosis = whole.ask(compiler, edition.year(), &[LINTS_OF_2024])?;
    let error = diagnosis.first_error().and_then(|(_, span)| whole.place_of(span));
    if let Some(place) = error.filter(|&(id, _)| is_newer(id)) {
        let text =
            format!("this code is written in edition 2024, and does not compile in {edition}");
        return Ok(vec![assembly.warning(&[place], text)]);
    }

    let calls = Calls::find(assembly, &lexed);
    let mut warnings: Vec<Warning> = Vec::new();
    for (_, finding, span) in diagnosis.findings().filter(|(lint, ..)| CHANGES.contains(lint)) {
        let Some(place) = whole.place_of(span).filter(|&(id, _)| is_newer(id)) else { continue };
        if !is_noise(finding, place, assembly, &calls) {
            warnings.push(warning_of(assembly, edition, place, finding));
        }
    }
    for place in temporaries::dropped_later(assembly, compiler)? {
        let warning: Warning = may_differ(assembly, edition, place, "a temporary is dropped later");
        if warnings.iter().all(|known| known.lines != warning.lines) {
            warnings.push(warning);
        }
    }
    Ok(warnings)
}
