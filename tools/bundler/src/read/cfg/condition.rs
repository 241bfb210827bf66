//! Evaluates a `cfg` predicate as far as features and tests decide it.

use crate::syntax::Source;
use crate::syntax::tokens::{Kind, Token, comma_separated, range_of, text_at};
use Condition::{Open, Settled};
use std::collections::BTreeSet;

#[derive(PartialEq)]
pub enum Condition {
    Settled(bool),
    /// What is left for the judge's compiler.
    Open(String),
}

pub fn evaluate(predicate: &[Token], features: &BTreeSet<String>, source: &Source) -> Condition {
    let unchanged = || Open(source.text()[range_of(predicate)].to_owned());
    match (text_at(predicate, 0), predicate) {
        ("test" | "doc" | "doctest", [_]) => Settled(false),
        ("feature", [_, _, name]) if name.kind == Kind::Literal => {
            Settled(name.string_value().is_some_and(|name| features.contains(&name)))
        }
        ("not", [_, inner]) => match evaluate(&inner.children, features, source) {
            Settled(value) => Settled(!value),
            Open(text) if text.contains('$') => unchanged(),
            Open(text) => Open(format!("not({text})")),
        },
        (operator @ ("all" | "any"), [_, list]) => {
            let (deciding, mut open) = (operator == "any", Vec::new());
            for part in comma_separated(&list.children) {
                match evaluate(part, features, source) {
                    Settled(value) if value == deciding => return Settled(value),
                    Settled(_) => {}
                    Open(text) => open.push(text),
                }
            }
            match open.as_slice() {
                [] => Settled(!deciding),
                // What is left may be a macro's repetition, which must stay inside a list.
                _ if list.text.contains('$') => unchanged(),
                _ => Open(format!("{operator}({})", open.join(", "))),
            }
        }
        (_, [only @ .., comma]) if comma.text == "," => evaluate(only, features, source),
        _ => unchanged(),
    }
}
