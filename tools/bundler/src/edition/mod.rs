//! A paste has one edition, and its crates may each have their own. `up` rewrites the older code, and
//! `down` says where newer code may not survive. Both ask about `temporaries`.

mod down;
mod layers;
mod temporaries;
mod up;

pub use down::doubts_of_newer_code;
pub use up::upgrade;

use crate::assembly::{Assembly, Doubt, Place};
use crate::crates::Part;
use crate::names::calls::Calls;
use crate::syntax::tokens::{Token, text_at, text_before};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

const EXPR_FRAGMENT: &str = "edition_2024_expr_fragment_specifier";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Edition {
    #[default]
    E2021,
    E2024,
}

impl Edition {
    pub(crate) fn year(self) -> u16 {
        if self == Self::E2021 { 2021 } else { 2024 }
    }
}

impl Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.year().fmt(f)
    }
}

impl FromStr for Edition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [Self::E2021, Self::E2024]
            .into_iter()
            .find(|e| e.to_string() == text)
            .ok_or("use 2021 or 2024")
    }
}

/// Has rustc report what an edition changes, and nothing else.
fn lint_arguments(year: u16) -> Vec<String> {
    vec!["--cap-lints=allow".to_owned(), format!("--force-warn=rust-{year}-compatibility")]
}

/// The macros whose `expr` may match differently. In 2024 it also takes `_` and `const {}`.
fn macros_given_new_expressions(calls: &Calls) -> Vec<(Part, Range<usize>)> {
    let mut given = Vec::new();
    for (_, expansion) in calls.made.values() {
        if expansion.arguments.iter().any(|group| has_new_expression(&group.children)) {
            let macros = calls.expanded(expansion);
            given.extend(macros.map(|found| (found.part, found.definition.body.range())));
        }
    }
    given
}

/// A group that is part of a larger expression or pattern is not looked into by a macro's rules.
fn has_new_expression(list: &[Token]) -> bool {
    let is_edge = |text: &str| matches!(text, "" | "," | ";" | "=>");
    (0..list.len()).any(|index| {
        let (before, after) = (text_before(list, index), text_at(list, index + 1));
        match list[index].text {
            "const" => after.starts_with('{'),
            "_" => is_edge(before) && !matches!(after, ":" | "|"),
            _ => {
                (is_edge(before) || before == "$" || before == ":")
                    && has_new_expression(&list[index].children)
            }
        }
    })
}

/// Whether a finding is of no consequence. `given` are the [macros_given_new_expressions].
fn is_noise(
    finding: &Diagnostic,
    (part, offset): Place,
    assembly: &Assembly,
    given: &[(Part, Range<usize>)],
) -> bool {
    match finding.code.as_ref().map_or("", |lint| &lint.code) {
        EXPR_FRAGMENT => {
            !given.iter().any(|(owner, body)| *owner == part && body.contains(&offset))
        }
        // Generic code draws these for any type that might have a `Drop`. A note points at each real one.
        "if_let_rescope" | "tail_expr_drop_order" => {
            let mut notes = finding.children.iter().filter(|c| c.level == DiagnosticLevel::Note);
            assembly.krate(part).is_published()
                || (notes.all(|note| note.spans.is_empty()) && !assembly.users_write(&["Drop"]))
        }
        // The last is `unsafe_op_in_unsafe_fn`, which is only a warning in 2024 too.
        lint => matches!(lint, "" | "static_mut_refs" | "E0133"),
    }
}

fn doubt_of_finding(assembly: &Assembly, edition: Edition, place: Place, cause: &str) -> Doubt {
    let (own, cause) = (assembly.krate(place.0).year(), cause.lines().next().unwrap_or_default());
    let text = format!(
        "this code is written in edition {own}, and may behave differently in {edition}: {cause}"
    );
    assembly.doubt(place, text)
}
