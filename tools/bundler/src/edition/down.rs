//! Finds the newer code that an older edition rejects or reads differently. rustc cannot rewrite that.

use super::{EXPR_FRAGMENT, doubt_of_finding, is_noise, macros_given_new_expressions, temporaries};
use crate::assembly::{Assembly, Place, Warning};
use crate::crates::CrateId;
use crate::names::calls::Calls;
use crate::rustc::Compiler;
use crate::rustc::question::Question;
use anyhow::Result;

/// The lints for code that both editions accept and read differently.
const CHANGES: [&str; 4] =
    ["if_let_rescope", "tail_expr_drop_order", "boxed_slice_into_iter", EXPR_FRAGMENT];

pub fn warnings_about_newer_code(assembly: &Assembly, compiler: &Compiler) -> Result<Vec<Warning>> {
    let edition = compiler.edition;
    let is_newer = |id: CrateId| assembly.krate(id).year() > edition.year();
    if !assembly.parts().any(is_newer) {
        return Ok(Vec::new());
    }
    let (lexed, whole) = (assembly.lex()?, Question::whole(assembly)?);
    let diagnosis = whole.ask(compiler, edition.year(), &super::lint_arguments(2024))?;
    let error = diagnosis.first_error().and_then(|(_, span)| whole.place_of(span));
    if let Some(place) = error.filter(|&(id, _)| is_newer(id)) {
        let text =
            format!("this code is written in edition 2024, and does not compile in {edition}");
        return Ok(vec![assembly.warning(place, text)]);
    }

    let given = macros_given_new_expressions(&Calls::find(assembly, &lexed));
    let mut findings: Vec<(Place, &str)> = Vec::new();
    for (_, finding, span) in diagnosis.findings().filter(|(lint, ..)| CHANGES.contains(lint)) {
        let place =
            whole.place_of(span).filter(|&place| !is_noise(finding, place, assembly, &given));
        findings.extend(place.map(|place| (place, &*finding.message)));
    }
    let places = temporaries::dropped_later(assembly, compiler)?.into_iter();
    findings.extend(places.map(|place| (place, "a temporary is dropped later")));
    let mut warnings: Vec<Warning> = Vec::new();
    for (place, cause) in findings {
        let doubt: Warning = doubt_of_finding(assembly, edition, place, cause);
        let is_new: bool = warnings.iter().all(|known| known.origin != doubt.origin);
        if is_new && is_newer(place.0) {
            warnings.push(doubt);
        }
    }
    Ok(warnings)
}
