//! Turns proconio's procedural attributes into calls of ordinary macros.
//!
//! The macros have the attributes' names, so the solution's own imports find them.

use crate::syntax::tokens::{self, Kind, Token, range_of, spelled, text_at, text_before, walk};
use crate::syntax::{Edit, Source};
use std::ops::Range;

pub const STAND_INS: &str = include_str!("stand_ins.rs");
const NAMES: [&str; 2] = ["fastout", "derive_readable"];

/// Comments each such attribute out, and wraps what it stood on.
pub fn rewrite(source: &Source, tokens: &[Token]) -> Vec<Edit> {
    let mut names: Vec<(&str, &str)> = NAMES.iter().map(|&name| (name, name)).collect();
    walk(tokens, &mut |list, index| {
        if list[index].text == "as" && NAMES.contains(&text_before(list, index)) {
            names.push((text_at(list, index + 1), text_before(list, index)));
        }
    });

    let mut edits = Vec::new();
    walk(tokens, &mut |list, index| {
        for attribute in Attribute::all_in(&list[index]) {
            let last_word = text_before(attribute.path, attribute.path.len());
            let wrap = match names.iter().find(|(alias, _)| *alias == last_word) {
                Some((_, "fastout")) => fastout(&list[index..], &attribute),
                Some(_) if !attribute.condition.is_empty() => None,
                Some(_) => derive_readable(list, index, attribute.path),
                None => None,
            };
            let Some(wrap) = wrap else { continue };
            let comment: String = format!("/* {} */", &source.text()[attribute.range.clone()]);
            edits.push(Edit::replace(attribute.range, comment));
            edits.extend(wrap);
        }
    });
    edits
}

/// `#[path]`, or one of the paths in `#[cfg_attr(condition, ..)]`.
struct Attribute<'t, 'a> {
    path: &'t [Token<'a>],
    condition: &'t [Token<'a>],
    /// The text that has to go.
    range: Range<usize>,
}

impl<'t, 'a> Attribute<'t, 'a> {
    fn all_in(token: &'t Token<'a>) -> Vec<Self> {
        match token.attribute() {
            "" => Vec::new(),
            "cfg_attr" => {
                let parts: Vec<&[Token]> = tokens::comma_separated(token.arguments()).collect();
                let attribute = |pair: &[&'t [Token<'a>]]| {
                    let with_comma = range_of(pair[0]).end..range_of(pair[1]).end;
                    let range = if parts.len() == 2 { token.range() } else { with_comma };
                    Self { path: pair[1], condition: parts[0], range }
                };
                parts.windows(2).map(attribute).collect()
            }
            _ => vec![Self { path: &token.children, condition: &[], range: token.range() }],
        }
    }
}

/// Wraps the function's body.
fn fastout(item: &[Token], attribute: &Attribute) -> Option<Vec<Edit>> {
    // In a macro, the body may be a variable.
    let is_body = |&index: &usize| match item[index].kind {
        Kind::Variable => item.get(index + 1).is_none_or(|next| next.kind == Kind::Attribute),
        kind => kind == Kind::Braces,
    };
    let body: &Token = &item[(0..item.len()).find(is_body)?];
    let call = match attribute.condition {
        [] => format!(" {}! {{", spelled(attribute.path)),
        // The solution may import the attribute under that condition only.
        condition => format!(" ::proconio::fastout! {{ @if [cfg({})]", spelled(condition)),
    };
    if body.kind == Kind::Variable {
        Some(vec![Edit::insert(body.start, format!("{{{call} ")), Edit::insert(body.end(), " } }")])
    } else {
        let inner = body.children.iter().rfind(|token| token.is_inner_attribute());
        let start = inner.map_or(body.start + 1, Token::end);
        Some(vec![Edit::insert(start, call), Edit::insert(body.end() - 1, "} ")])
    }
}

/// Wraps the struct.
fn derive_readable(tokens: &[Token], index: usize, path: &[Token]) -> Option<Vec<Edit>> {
    let item = &tokens[index..];
    let end = item.iter().position(|token| token.kind == Kind::Braces || token.text == ";")?;
    let (start, path) = (tokens[tokens::item_start(tokens, index)].start, spelled(path));
    let mut edits =
        vec![Edit::insert(start, format!("{path}! {{ ")), Edit::insert(item[end].end(), " }")];
    // A macro can match a `where` clause only in brackets.
    if let Some(clause) = item[..end].iter().find(|token| token.text == "where") {
        edits.extend([Edit::insert(clause.end(), " ["), Edit::insert(item[end - 1].end(), " ]")]);
    }
    Some(edits)
}
