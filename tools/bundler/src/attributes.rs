//! Stage 3: turns proconio's procedural attributes into calls of ordinary macros.
//!
//! The macros have the attributes' names, so the solution's own imports find them.

use crate::source::Edit;
use crate::tokens::{Kind, Token, item_start, text_at, text_before, walk};

pub const STAND_INS: &str = include_str!("stand_ins.rs");
pub const NAMES: [&str; 2] = ["fastout", "derive_readable"];

pub fn rewrite(tokens: &[Token], is_solution: bool) -> Vec<Edit> {
    let mut names: Vec<(&str, &str)> = NAMES.iter().map(|&name| (name, name)).collect();
    walk(tokens, &mut |list, index| {
        if list[index].text == "as" && NAMES.contains(&text_before(list, index)) {
            names.push((text_at(list, index + 1), text_before(list, index)));
        }
    });

    let mut edits = Vec::new();
    walk(tokens, &mut |list, index| {
        let Some((condition, path)) = split_attribute(&list[index]) else { return };
        match names.iter().find(|(alias, _)| *alias == text_before(path, path.len())) {
            Some((_, "fastout")) => edits.extend(fastout(list, index, condition, &spell(path, ""))),
            Some(_) if condition.is_empty() => {
                edits.extend(derive_readable(list, index, &spell(path, "")))
            }
            _ => {}
        }
    });
    if is_solution {
        // Library code cannot opt out of `forbid`, and proconio has `unsafe`.
        let forbids = tokens
            .iter()
            .filter(|token| token.is_inner_attribute() && token.attribute() == "forbid");
        edits.extend(forbids.map(|attribute| Edit::replace(attribute.children[0].range(), "deny")));
    }
    edits
}

/// The condition and the path in `#[path]` or `#[cfg_attr(condition, path)]`.
fn split_attribute<'t, 'a>(token: &'t Token<'a>) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    match token.attribute() {
        "" => None,
        "cfg_attr" => {
            match token.arguments().split(|token| token.text == ",").collect::<Vec<_>>()[..] {
                [condition, path] | [condition, path, []] => Some((condition, path)),
                _ => None,
            }
        }
        _ => Some((&[], &token.children)),
    }
}

/// Comments the attribute out and wraps the function's body.
fn fastout(tokens: &[Token], index: usize, condition: &[Token], path: &str) -> Vec<Edit> {
    let Some(body) = tokens[index..].iter().find(|token| token.kind == Kind::Braces) else {
        return Vec::new();
    };
    let start = body
        .children
        .iter()
        .rfind(|token| token.is_inner_attribute())
        .map_or(body.start + 1, Token::end);
    let call = match condition {
        [] => format!(" {path}! {{"),
        // The solution may import the attribute under that condition only.
        _ => format!(" ::proconio::fastout! {{ @if [{}]", spell(condition, " ")),
    };
    vec![comment_out(&tokens[index]), Edit::insert(start, call), Edit::insert(body.end() - 1, "} ")]
}

/// Comments the attribute out and wraps the struct.
fn derive_readable(tokens: &[Token], index: usize, path: &str) -> Vec<Edit> {
    let Some(last) =
        tokens[index..].iter().find(|token| token.kind == Kind::Braces || token.text == ";")
    else {
        return Vec::new();
    };
    let start = tokens[item_start(tokens, index)].start;
    vec![
        Edit::insert(start, format!("{path}! {{ ")),
        comment_out(&tokens[index]),
        Edit::insert(last.end(), " }"),
    ]
}

fn comment_out(attribute: &Token) -> Edit {
    Edit::replace(attribute.range(), format!("/* {} */", attribute.text))
}

fn spell(tokens: &[Token], separator: &str) -> String {
    tokens.iter().map(|token| token.text).collect::<Vec<&str>>().join(separator)
}
