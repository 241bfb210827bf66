//! Builds token trees from the compiler's own lexer.

use crate::syntax::source::Source;
use crate::syntax::tokens::{Kind, Token, text_before};
use anyhow::{Result, bail, ensure};
use rustc_lexer::{LiteralKind, TokenKind};

const MAX_NESTING: usize = 200;

pub fn lex(source: &Source) -> Result<Vec<Token<'_>>> {
    let text = source.text();
    let error = |offset: usize, cause: &str| source.error(offset, format!("syntax error: {cause}"));
    // The brackets that are open, each with the tokens before it.
    let mut open: Vec<(usize, Vec<Token>)> = Vec::new();
    let (mut tokens, mut end) = (Vec::new(), 0);
    while end < text.len() {
        // Half of all tokens are blanks, which need no lexer.
        if matches!(text.as_bytes()[end], b' ' | b'\n') {
            end += 1;
            continue;
        }
        let lexed = first_token(&text[end..]);
        let mut start = end;
        end += lexed.len;
        let mut children = Vec::new();
        let kind = match lexed.kind {
            TokenKind::BlockComment { terminated: false } => {
                bail!(error(start, "this comment never ends"))
            }
            TokenKind::Literal { kind: LiteralKind::Str { terminated: false }, .. } => {
                bail!(error(start, "this string never ends"))
            }
            _ if is_doc(&text[start..end]) => Kind::Doc,
            TokenKind::LineComment | TokenKind::BlockComment { .. } | TokenKind::Whitespace => {
                continue;
            }
            TokenKind::Ident | TokenKind::RawIdent => Kind::Word,
            TokenKind::Literal { .. } => Kind::Literal,
            TokenKind::Lifetime { .. } => Kind::Lifetime,
            TokenKind::OpenParen | TokenKind::OpenBracket | TokenKind::OpenBrace => {
                let too_deep = || format!("brackets are nested more than {MAX_NESTING} deep");
                ensure!(open.len() < MAX_NESTING, error(start, &too_deep()));
                open.push((start, std::mem::take(&mut tokens)));
                continue;
            }
            TokenKind::CloseParen | TokenKind::CloseBracket | TokenKind::CloseBrace => {
                let closer = &text[start..end];
                let Some((opened, before)) = open.pop() else {
                    bail!(error(start, &format!("`{closer}` closes nothing")))
                };
                (start, children) = (opened, std::mem::replace(&mut tokens, before));
                match (&text[start..=start], closer) {
                    ("(", ")") => Kind::Parens,
                    ("[", "]") => Kind::Brackets,
                    ("{", "}") => Kind::Braces,
                    (opener, _) => {
                        bail!(error(start, &format!("this `{opener}` is closed by `{closer}`")))
                    }
                }
            }
            _ => Kind::Punct,
        };
        let mut token = Token { kind, text: &text[start..end], start, children };
        if let Some((count, kind)) = join(&tokens, &token) {
            let start: usize = tokens[tokens.len() - count].start;
            tokens.truncate(tokens.len() - count);
            token = Token { kind, text: &text[start..end], start, ..token };
        }
        tokens.push(token);
    }
    let Some(&(start, _)) = open.last() else { return Ok(tokens) };
    Err(error(start, &format!("this `{}` is never closed", &text[start..=start])))
}

/// The lexer predates C strings. After their `c` they are written as other strings are.
fn first_token(text: &str) -> rustc_lexer::Token {
    if let [b'c', b'"', ..] | [b'c', b'r', b'"' | b'#', ..] = text.as_bytes() {
        let string = rustc_lexer::first_token(&text[1..]);
        return rustc_lexer::Token { len: string.len + 1, ..string };
    }
    rustc_lexer::first_token(text)
}

fn is_doc(token: &str) -> bool {
    match token.as_bytes() {
        [b'/', b'/', b'/', b'/', ..] | [b'/', b'*', b'*', b'*' | b'/', ..] => false,
        [b'/', second, third, ..] => third == second || *third == b'!',
        _ => false,
    }
}

/// How many of the tokens before it a new token joins with, and what they become.
fn join(before: &[Token], token: &Token) -> Option<(usize, Kind)> {
    let [.., last @ Token { kind: Kind::Punct, .. }] = before else { return None };
    match (last.text, token.kind, token.text) {
        ("#", Kind::Brackets, _) => Some((1, Kind::Attribute)),
        ("!", Kind::Brackets, _) if text_before(before, before.len() - 1) == "#" => {
            Some((2, Kind::Attribute))
        }
        ("$", Kind::Word, "crate") => Some((1, Kind::Word)),
        ("$", Kind::Word, _) => Some((1, Kind::Variable)),
        (":", _, ":") | (".", _, ".") | ("-" | "=", _, ">") | ("!", _, "=")
            if last.end() == token.start =>
        {
            Some((1, Kind::Punct))
        }
        _ => None,
    }
}
