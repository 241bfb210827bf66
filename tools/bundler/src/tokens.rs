//! Token trees with their place in the text. Unlike a syntax tree, they also cover macros.

use crate::source::Source;
use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::ops::Range;
use syn::spanned::Spanned;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// An identifier, a keyword or `$crate`.
    Word,
    /// A macro's `$variable`.
    Variable,
    Lifetime,
    Literal,
    Punct,
    Doc,
    /// `#[..]` or `#![..]`. The children are what the brackets hold.
    Attribute,
    Parens,
    Brackets,
    Braces,
}

#[derive(Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    pub children: Vec<Token<'a>>,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn name(&self) -> &'a str {
        self.text.trim_start_matches("r#")
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, Kind::Parens | Kind::Brackets | Kind::Braces)
    }

    /// The first word of an attribute, or nothing for any other token.
    pub fn attribute(&self) -> &'a str {
        if self.kind == Kind::Attribute { text_at(&self.children, 0) } else { "" }
    }

    pub fn is_inner_attribute(&self) -> bool {
        self.kind == Kind::Attribute && self.text.starts_with("#!")
    }

    /// What the parentheses of an attribute such as `#[cfg(..)]` hold.
    pub fn arguments(&self) -> &[Token<'a>] {
        self.children.get(1).map_or(&[], |parens| &parens.children)
    }

    pub fn string_value(&self) -> Option<String> {
        (self.kind == Kind::Literal)
            .then(|| syn::parse_str::<syn::LitStr>(self.text).ok())?
            .map(|s| s.value())
    }
}

pub fn lex(source: &Source) -> Result<Vec<Token<'_>>> {
    Ok(convert(stream(source)?, source.text()))
}

pub fn parse(source: &Source) -> Result<(Vec<Token<'_>>, syn::File)> {
    let stream = stream(source)?;
    let file = syn::parse2(stream.clone()).map_err(|error| {
        // An early end of input has no place of its own.
        let place = Some(error.span().byte_range()).filter(|range| !range.is_empty());
        let offset = place.map_or(source.text().trim_end().len(), |range| range.start);
        source.error(offset, format!("syntax error: {error}"))
    })?;
    Ok((convert(stream, source.text()), file))
}

fn stream(source: &Source) -> Result<TokenStream> {
    source.text().parse().map_err(|error: proc_macro2::LexError| {
        let cause = "syntax error: an unmatched bracket or quote, or a stray character";
        source.error(error.span().byte_range().start, cause)
    })
}

fn convert(stream: TokenStream, text: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    for tree in stream {
        let Range { mut start, end } = tree.span().byte_range();
        // A doc comment arrives as several tokens that all have its span.
        if tokens.last().is_some_and(|last| last.kind == Kind::Doc && start < last.end()) {
            continue;
        }
        let (mut kind, children) = match tree {
            TokenTree::Ident(_) => (Kind::Word, Vec::new()),
            TokenTree::Literal(_) => (Kind::Literal, Vec::new()),
            TokenTree::Punct(punct) if punct.as_char() == '#' && end - start > 1 => {
                (Kind::Doc, Vec::new())
            }
            TokenTree::Punct(_) => (Kind::Punct, Vec::new()),
            TokenTree::Group(group) => match (group.delimiter(), convert(group.stream(), text)) {
                (Delimiter::Brace, children) => (Kind::Braces, children),
                (Delimiter::Bracket, children) => (Kind::Brackets, children),
                (_, children) => (Kind::Parens, children),
            },
        };
        if let Some((count, joined)) = join(&tokens, kind, &text[start..end], start) {
            let first = tokens.len() - count;
            (start, kind) = (tokens[first].start, joined);
            tokens.truncate(first);
        }
        tokens.push(Token { kind, text: &text[start..end], start, children });
    }
    tokens
}

/// How many of the tokens before it a new token joins with, and what they become.
fn join(before: &[Token], kind: Kind, text: &str, start: usize) -> Option<(usize, Kind)> {
    let last = before.last()?;
    match (last.text, kind, text) {
        ("#", Kind::Brackets, _) => Some((1, Kind::Attribute)),
        ("!", Kind::Brackets, _) if text_before(before, before.len() - 1) == "#" => {
            Some((2, Kind::Attribute))
        }
        ("$", Kind::Word, "crate") => Some((1, Kind::Word)),
        ("$", Kind::Word, _) => Some((1, Kind::Variable)),
        ("'", Kind::Word, _) => Some((1, Kind::Lifetime)),
        (":", _, ":") | (".", _, ".") | ("-" | "=", _, ">") | ("!", _, "=")
            if last.end() == start =>
        {
            Some((1, Kind::Punct))
        }
        _ => None,
    }
}

pub fn text_at<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    tokens.get(index).map_or("", |token| token.text)
}

pub fn text_before<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    text_at(tokens, index.wrapping_sub(1))
}

pub fn range_of(tokens: &[Token]) -> Range<usize> {
    tokens.first().map_or(0, |first| first.start)..tokens.last().map_or(0, Token::end)
}

/// The tokens of a syntax node, from the list that holds them.
pub fn tokens_of<'t, 'a>(node: &impl Spanned, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let range = node.span().byte_range();
    let at = |offset: usize| tokens.partition_point(|token| token.start < offset);
    &tokens[at(range.start)..at(range.end)]
}

/// What the braces at the end of an item hold.
pub fn body_of<'t, 'a>(item: &'t [Token<'a>]) -> &'t [Token<'a>] {
    item.last().map_or(&[], |braces| &braces.children)
}

/// Visits each token at every depth, as its list and its index there.
pub fn walk<'t, 'a>(tokens: &'t [Token<'a>], visit: &mut impl FnMut(&'t [Token<'a>], usize)) {
    for (index, token) in tokens.iter().enumerate() {
        visit(tokens, index);
        walk(&token.children, visit);
    }
}

/// Where the item with its keyword at `index` starts, counting its attributes and visibility.
pub fn item_start(tokens: &[Token], mut index: usize) -> usize {
    while let Some(before) = index.checked_sub(1).map(|before| &tokens[before]) {
        let restriction = before.kind == Kind::Parens && text_before(tokens, index - 1) == "pub";
        let attribute = before.kind == Kind::Attribute && !before.is_inner_attribute();
        if !(restriction || attribute || before.text == "pub" || before.text.starts_with("///")) {
            break;
        }
        index -= 1;
    }
    index
}

/// Whether the item or statement that holds `index` has a `#[cfg]`.
pub fn has_cfg(tokens: &[Token], index: usize) -> bool {
    let own = tokens[..index].iter().rev().take_while(|t| t.text != ";" && t.kind != Kind::Braces);
    own.into_iter().any(|token| token.attribute() == "cfg")
}

/// Whether the token at `index` is the body in `macro_rules! name { .. }`.
pub fn is_macro_body(tokens: &[Token], index: usize) -> bool {
    tokens[index].is_group() && index >= 3 && tokens[index - 3].text == "macro_rules"
}

/// Whether the token at `index` is the name in `name!(..)`.
pub fn is_macro_call(tokens: &[Token], index: usize) -> bool {
    let is_keyword =
        matches!(text_at(tokens, index), "if" | "while" | "return" | "match" | "in" | "break");
    tokens.get(index).is_some_and(|name| name.kind == Kind::Word)
        && !is_keyword
        && text_at(tokens, index + 1) == "!"
        && tokens.get(index + 2).is_some_and(Token::is_group)
}

/// Whether the `::` at `index` begins a path, as in `::std::io`.
pub fn is_leading_colons(tokens: &[Token], index: usize) -> bool {
    const KEYWORDS: &[&str] = &[
        "use", "as", "impl", "for", "dyn", "in", "return", "else", "if", "match", "mut", "where",
        "let", "while", "break", "const", "with",
    ];
    text_at(tokens, index) == "::"
        && match index.checked_sub(1).map(|before| &tokens[before]) {
            Some(word) if matches!(word.kind, Kind::Word | Kind::Variable) => {
                KEYWORDS.contains(&word.text)
            }
            // `<T>::name` goes on from a type, while `impl<T> ::krate::Trait` begins anew.
            Some(angle) if angle.text == ">" => angle.end() < tokens[index].start,
            _ => true,
        }
}
