//! Finds the newer code that an older edition rejects or reads differently. rustc cannot rewrite that.

use super::{
    CHANGES, LINTS_OF_2024, is_noise, macros_given_new_expressions, may_differ, temporaries,
};
use crate::assembly::{Assembly, Place, Warning};
use crate::crates::CrateId;
use crate::names::calls::Calls;
use crate::rustc::Compiler;
use crate::rustc::question::Question;
use anyhow::Result;
use std::collections::BTreeSet;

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

    let given = macros_given_new_expressions(&Calls::find(assembly, &lexed));
    let mut findings: Vec<(Place, &str)> = Vec::new();
    for (_, finding, span) in diagnosis.findings().filter(|(lint, ..)| CHANGES.contains(lint)) {
        let place =
            whole.place_of(span).filter(|&place| !is_noise(finding, place, assembly, &given));
        findings.extend(place.map(|place| (place, &*finding.message)));
    }
    let places = temporaries::dropped_later(assembly, compiler)?.into_iter();
    findings.extend(places.map(|place| (place, "a temporary is dropped later")));
    findings.retain(|((id, _), _)| is_newer(*id));
    let mut lines = BTreeSet::new();
    findings.retain(|&((id, offset), _)| lines.insert(assembly.source(id).origin(offset)));
    Ok(findings.into_iter().map(|(at, cause)| may_differ(assembly, edition, at, cause)).collect())
}
