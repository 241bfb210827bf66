//! Says which `use` leads to a crate that cannot be bundled.

use crate::assembly::{Assembly, Place};
use crate::crates::CrateId;
use anyhow::Result;
use std::collections::BTreeMap;
use std::fmt::{self, Display};

#[derive(Debug)]
pub struct Refusal {
    message: String,
    /// The crate, if it is a library that names it. By names alone, the solution may only seem to
    /// reach that code.
    pub suspect: Option<CrateId>,
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

pub fn refusal(assembly: &Assembly) -> Result<Option<Refusal>> {
    let reason_below = |part: CrateId| {
        assembly.visible(part).into_iter().find_map(|other| assembly.krate(other).refusal())
    };
    let mut users: Vec<CrateId> =
        assembly.libraries().filter(|&part| assembly.krate(part).refusal().is_some()).collect();
    let Some(&refused) = users.first() else { return Ok(None) };
    // The way from the solution through the user's own crates, with the mention that makes each step.
    let (lexed, mut steps) = (assembly.lex()?, Vec::<(Place, CrateId)>::new());
    let named: BTreeMap<CrateId, Vec<(CrateId, usize)>> =
        lexed.iter().map(|(&part, tokens)| (part, assembly.named_by(part, tokens))).collect();
    // A crate may depend on the refused one only for code that is gone.
    while let Some(user) = assembly.libraries().find(|part| {
        !users.contains(part) && named[part].iter().any(|(other, _)| users.contains(other))
    }) {
        users.push(user);
    }
    let mut user = CrateId::Solution;
    while assembly.krate(user).is_users() {
        let leading = named[&user].iter().filter(|&&(other, _)| reason_below(other).is_some());
        let Some(&(next, offset)) = leading
            .min_by_key(|&&(other, _)| (!users.contains(&other), assembly.krate(other).is_users()))
        else {
            break;
        };
        steps.push(((user, offset), next));
        user = next;
    }

    // Then only a macro from elsewhere names it.
    let is_unnamed: bool = assembly.krate(user).is_users();
    let user: CrateId = if is_unnamed { refused } else { user };

    let name = |part: CrateId| &assembly.krate(part).package.name;
    let (first, asked_for) = steps.first().copied().unwrap_or((Place::default(), refused));
    let last: CrateId = if steps.len() > 1 { user } else { asked_for };
    let subject =
        if assembly.krate(last).refusal().is_some() { "it" } else { "a crate that it needs" };
    let mut cause = format!("{subject} {}", reason_below(user).unwrap_or_default());
    if let [_, .., ((part, offset), _)] = steps[..] {
        let line = assembly.source(part).origin(offset).map(|origin| format!("at {origin} "));
        cause = format!("{}it uses `{}`, and {cause}", line.unwrap_or_default(), name(user));
    }
    let text = format!("the crate `{}` cannot be bundled: {cause}", name(asked_for));
    let message: String = assembly.source(CrateId::Solution).error(first.1, text).to_string();
    let is_suspect: bool = steps.len() > 1 || is_unnamed;
    Ok(Some(Refusal { message, suspect: is_suspect.then_some(user) }))
}
