//! What a piece of code names, read from its tokens so that macros are covered too.

use crate::syntax::tokens::{
    Kind, Token, find, is_leading_colons, is_macro_call, text_at, text_before,
};
use crate::syntax::{Import, imports};

/// Leads a path whose start a macro supplies, and stands for every module.
pub const ANY_MODULE: &str = "$";

pub struct Mention<'a> {
    /// Led by an empty segment for `::name`.
    pub path: Vec<&'a str>,
    pub usage: UsedAs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UsedAs {
    Plain,
    Import,
    MacroCall,
    /// Passed to a macro, which may make anything of it.
    Passed,
}

#[derive(Default)]
pub struct Mentions<'a> {
    pub paths: Vec<Mention<'a>>,
    /// The words that may be methods or associated items.
    pub members: Vec<(&'a str, UsedAs)>,
    /// The `use` declarations inside, at any depth.
    pub imports: Vec<Import<'a>>,
}

impl<'a> Mentions<'a> {
    pub fn of(tokens: &[Token<'a>]) -> Self {
        let mut mentions = Self::default();
        mentions.scan(tokens, UsedAs::Plain);
        mentions
    }

    fn scan(&mut self, tokens: &[Token<'a>], usage: UsedAs) {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            if let Some((imports, end)) = imports::parse(tokens, index) {
                imports.iter().for_each(|import| self.add(import.path(), UsedAs::Import));
                self.imports.extend(imports);
                index = end;
            } else if let Some((end, name, _)) = imports::extern_crate(tokens, index) {
                self.add(vec!["", name], UsedAs::Import);
                index = end;
            } else if token.kind == Kind::Word {
                index = self.word(tokens, index, usage);
            } else if token.kind == Kind::Literal {
                format_arguments(token.text).for_each(|name| self.add(vec![name], UsedAs::Plain));
            } else {
                let is_passed = text_before(tokens, index) == "!"
                    && (is_macro_call(tokens, index.wrapping_sub(2))
                        || text_before(tokens, index - 1).starts_with('$'));
                self.scan(&token.children, if is_passed { UsedAs::Passed } else { usage });
            }
            index += 1;
        }
    }

    /// Returns the index of the last word of the path.
    fn word(&mut self, tokens: &[Token<'a>], index: usize, usage: UsedAs) -> usize {
        let (name, before) = (tokens[index].name(), text_before(tokens, index));
        let next = text_at(tokens, index + 1);
        let is_called = next.starts_with(['(', '$']) || next == "::";
        let is_passed = usage == UsedAs::Passed && !is_macro_call(tokens, index);
        if is_passed || before == "::" || (before == "." && is_called) {
            self.members.push((name, usage));
        }
        let is_defined = before == "fn" || (before == "const" && next == ":");
        let is_macros_name = before == "!" && text_before(tokens, index - 1) == "macro_rules";
        if usage == UsedAs::Plain && (before == "." || is_defined || is_macros_name) {
            return index;
        }

        let mut path = match before {
            "::" if is_leading_colons(tokens, index - 1) && !follows_repetition(tokens, index) => {
                vec!["", name]
            }
            "::" if text_before(tokens, index - 1) == ">" => return index,
            "::" => vec![ANY_MODULE, name],
            _ => vec![name],
        };
        let (last, rest) = rest_of_path(tokens, index);
        self.members.extend(rest.iter().map(|&name| (name, usage)));
        path.extend(rest);
        let usage = if is_macro_call(tokens, last) { UsedAs::MacroCall } else { usage };
        self.paths.push(Mention { path, usage });
        last
    }

    fn add(&mut self, mut path: Vec<&'a str>, usage: UsedAs) {
        let is_variable = |segment: &&str| segment.starts_with('$') && *segment != "$crate";
        if let Some(last) = path.iter().rposition(is_variable) {
            path.splice(..=last, [ANY_MODULE]);
        }
        if path != [ANY_MODULE] {
            self.paths.push(Mention { path, usage });
        }
    }
}

/// As `name` does in `$($module)::*::name`.
fn follows_repetition(tokens: &[Token], index: usize) -> bool {
    matches!(text_before(tokens, index - 1), "*" | "+") && text_before(tokens, index - 2) == "::"
}

/// The segments after the one at `index`, and the index of the last.
pub fn rest_of_path<'a>(tokens: &[Token<'a>], mut index: usize) -> (usize, Vec<&'a str>) {
    let mut rest = Vec::new();
    while text_at(tokens, index + 1) == "::"
        && !is_leading_colons(tokens, index + 1)
        && tokens.get(index + 2).is_some_and(|next| next.kind == Kind::Word)
    {
        index += 2;
        rest.push(tokens[index].name());
    }
    (index, rest)
}

pub fn words<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let found = find(tokens, |list, index| list[index].kind == Kind::Word);
    found.into_iter().map(Token::name).collect()
}

/// The names that a format string captures, as in `{LIMIT}` and `{:WIDTH$}`.
fn format_arguments(literal: &str) -> impl Iterator<Item = &str> {
    let placeholders = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    placeholders
        .flat_map(|inside| inside.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()))
        .filter(|word| !word.is_empty())
}
