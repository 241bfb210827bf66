//! Stage 2: settles the conditions that cargo decides, which are features and tests.
//!
//! All others, such as `windows`, `debug_assertions` and `ONLINE_JUDGE`, are left for the judge.

use crate::items::items;
use crate::lexer::lex;
use crate::source::{Edit, Source};
use crate::tokens::{self, Kind, Token, comma_separated, range_of, text_at, text_before};
use anyhow::Result;

pub fn settle(source: &Source, features: &[String]) -> Result<Source> {
    let tokens = lex(source)?;
    let mut settler = Settler { source, features, edits: Vec::new() };
    if settler.is_off(tokens.iter().filter(|token| token.is_inner_attribute())) {
        return Ok(Source::default());
    }
    settler.remove_items(&tokens);
    settler.simplify(&tokens, false);
    Ok(source.edited(settler.edits))
}

#[derive(PartialEq)]
enum Condition {
    Settled(bool),
    Open(String),
}

struct Settler<'a> {
    source: &'a Source,
    features: &'a [String],
    edits: Vec<Edit>,
}

impl Settler<'_> {
    fn remove_items(&mut self, body: &[Token]) {
        for item in items(body) {
            if self.is_off(item.attributes()) {
                self.edits.push(self.source.removal(range_of(item.tokens)));
            } else if item.holds_items() {
                self.remove_items(item.body());
            }
        }
    }

    fn is_off<'t>(&self, mut tokens: impl Iterator<Item = &'t Token<'t>>) -> bool {
        tokens.any(|token| match token.attribute() {
            "cfg" => self.evaluate(token.arguments()) == Condition::Settled(false),
            name => name == "test",
        })
    }

    /// Rewrites the conditions that are left, also in macros and in what is passed to them.
    fn simplify(&mut self, tokens: &[Token], in_macro: bool) {
        for (index, token) in tokens.iter().enumerate() {
            if matches!(token.attribute(), "cfg" | "cfg_attr") {
                self.simplify_attribute(token, in_macro);
                continue;
            }
            let is_call = tokens::is_macro_call(tokens, index);
            let is_passed = in_macro && !matches!(text_before(tokens, index), "." | "fn" | "::");
            if token.text == "cfg" && (is_call || is_passed) {
                let predicate = tokens.get(index + if is_call { 2 } else { 1 });
                predicate.into_iter().for_each(|group| self.rewrite(&group.children));
            }
            // A macro may put `cfg` around a condition that it is given bare.
            if let Some(bare) = tokens.get(index..index + 3).filter(|_| is_passed)
                && self.evaluate(bare) == Condition::Settled(true)
            {
                self.rewrite(bare);
            }
            let is_arguments = tokens::is_macro_call(tokens, index.wrapping_sub(2));
            self.simplify(
                &token.children,
                in_macro || is_arguments || tokens::is_macro_body(tokens, index),
            );
        }
    }

    fn simplify_attribute(&mut self, attribute: &Token, in_macro: bool) {
        let mut parts = attribute.arguments().split(|token| token.text == ",");
        let predicate = parts.next().unwrap_or_default();
        match (attribute.attribute(), self.evaluate(predicate)) {
            // A macro may count on the attribute being there.
            _ if in_macro => self.rewrite(predicate),
            ("cfg", Condition::Settled(true)) | ("cfg_attr", Condition::Settled(false)) => {
                self.edits.push(self.source.removal(attribute.range()));
            }
            ("cfg_attr", Condition::Settled(true)) => {
                let hash = if attribute.is_inner_attribute() { "#!" } else { "#" };
                let plain = parts
                    .filter(|part| !part.is_empty())
                    .map(|part| format!("{hash}[{}]", self.text(part)));
                self.edits.push(Edit::replace(
                    attribute.range(),
                    plain.collect::<Vec<String>>().join(" "),
                ));
            }
            _ => self.rewrite(predicate),
        }
    }

    fn rewrite(&mut self, predicate: &[Token]) {
        let text = match self.evaluate(predicate) {
            // The literals `true` and `false` would need Rust 1.88.
            Condition::Settled(true) => "all()".to_owned(),
            Condition::Settled(false) => "any()".to_owned(),
            Condition::Open(text) => text,
        };
        self.edits.push(Edit::replace(range_of(predicate), text));
    }

    fn evaluate(&self, predicate: &[Token]) -> Condition {
        match (text_at(predicate, 0), predicate) {
            ("test" | "doc" | "doctest", [_]) => Condition::Settled(false),
            ("feature", [_, _, name]) if name.kind == Kind::Literal => Condition::Settled(
                name.string_value().is_some_and(|name| self.features.contains(&name)),
            ),
            ("not", [_, inner]) => match self.evaluate(&inner.children) {
                Condition::Settled(value) => Condition::Settled(!value),
                Condition::Open(text) => Condition::Open(format!("not({text})")),
            },
            (operator @ ("all" | "any"), [_, list]) => {
                let (deciding, mut open) = (operator == "any", Vec::new());
                for part in comma_separated(&list.children) {
                    match self.evaluate(part) {
                        Condition::Settled(value) if value == deciding => {
                            return Condition::Settled(value);
                        }
                        Condition::Settled(_) => {}
                        Condition::Open(text) => open.push(text),
                    }
                }
                match open.as_slice() {
                    [] => Condition::Settled(!deciding),
                    // What is left may be a macro's repetition, which must stay inside a list.
                    _ if list.text.contains('$') => {
                        Condition::Open(self.text(predicate).to_owned())
                    }
                    _ => Condition::Open(format!("{operator}({})", open.join(", "))),
                }
            }
            _ => Condition::Open(self.text(predicate).to_owned()),
        }
    }

    fn text(&self, tokens: &[Token]) -> &str {
        &self.source.text()[range_of(tokens)]
    }
}
