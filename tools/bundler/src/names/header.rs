//! Splits `impl<..> Trait for Type where ..` into its parts.

use crate::syntax::tokens::{self, Token, text_at};

#[derive(Clone, Copy, Default)]
pub struct Header<'a> {
    pub generics: &'a [Token<'a>],
    pub trait_: &'a [Token<'a>],
    pub self_type: &'a [Token<'a>],
}

impl<'a> Header<'a> {
    /// `tokens` begin after `impl`.
    pub fn parse(tokens: &'a [Token<'a>]) -> Self {
        let (generics, rest) = split_generics(tokens);
        let is_end = |&index: &usize| match rest[index].kind {
            tokens::Kind::Braces => !matches!(text_at(rest, index + 1), ">" | ","),
            _ => matches!(rest[index].text, "where" | ";"),
        };
        let rest = &rest[..(0..rest.len()).find(is_end).unwrap_or(rest.len())];
        let is_for = |&index: &usize| {
            let binds_lifetimes =
                text_at(rest, index + 1) == "<" && text_at(rest, index + 2).starts_with('\'');
            rest[index].text == "for" && !binds_lifetimes
        };
        match (0..rest.len()).find(is_for) {
            Some(index) => Self { generics, trait_: &rest[..index], self_type: &rest[index + 1..] },
            None => Self { generics, trait_: &[], self_type: rest },
        }
    }
}

/// The `<..>` that `tokens` begin with, if any, and the rest.
pub fn split_generics<'t, 'a>(tokens: &'t [Token<'a>]) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let mut depth = 0;
    let is_closed = |token: &Token| {
        depth += i32::from(token.text == "<") - i32::from(token.text == ">");
        depth == 0
    };
    let has_any = text_at(tokens, 0) == "<";
    let length =
        has_any.then(|| tokens.iter().position(is_closed).map_or(tokens.len(), |end| end + 1));
    tokens.split_at(length.unwrap_or(0))
}
