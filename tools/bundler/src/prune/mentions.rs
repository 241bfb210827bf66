//! What a piece of code names, read from its tokens so that macros are covered too.

use crate::imports::{self, Import};
use crate::reroot::extern_crate;
use crate::tokens::{
    Kind, Token, comma_separated, has_cfg, is_leading_colons, is_macro_body, is_macro_call,
    text_at, text_before,
};

#[derive(Clone, Debug)]
pub struct Mention<'a> {
    /// Led by an empty segment for `::name`.
    pub path: Vec<&'a str>,
    pub usage: Usage<'a>,
    pub offset: usize,
    /// Under a `#[cfg]` or in a macro's body, the path need not exist.
    pub is_optional: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Usage<'a> {
    Plain,
    Import,
    /// A macro call, with the words that it passes.
    Macro(Vec<&'a str>),
}

/// A method or associated item, with the number of arguments where that is plain to see.
pub type Member<'a> = (&'a str, Option<usize>);

#[derive(Debug, Default)]
pub struct Mentions<'a> {
    pub paths: Vec<Mention<'a>>,
    pub members: Vec<Member<'a>>,
    /// The `use` declarations inside, at any depth.
    pub imports: Vec<Import<'a>>,
    /// Whether it holds `.$name` or `::$name`, so that any word passed to it may be a method.
    pub calls_its_arguments: bool,
}

impl<'a> Mentions<'a> {
    pub fn of(tokens: &[Token<'a>], is_optional: bool) -> Self {
        let mut mentions = Self::default();
        mentions.scan(tokens, is_optional, true);
        mentions
    }

    fn scan(&mut self, tokens: &[Token<'a>], is_optional: bool, is_top: bool) {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let is_optional = || is_optional || has_cfg(tokens, index);
            let before = text_before(tokens, index);
            let mut mention = |path: Vec<&'a str>, usage: Usage<'a>| {
                self.paths.push(Mention {
                    path,
                    usage,
                    offset: token.start,
                    is_optional: is_optional(),
                });
            };
            let mut last = index;
            if let Some((imports, end)) = imports::parse(tokens, index) {
                imports.iter().for_each(|import| mention(import.path(), Usage::Import));
                self.imports.extend(imports);
                last = end;
            } else if let Some((end, name, _)) = extern_crate(tokens, index) {
                mention(vec!["", name], Usage::Import);
                last = end;
            } else {
                match token.kind {
                    Kind::Word if before == "." => self.members.extend(method_call(tokens, index)),
                    // One inside an item may override a trait's member, which must then exist.
                    Kind::Word
                        if before == "fn"
                            || (before == "const" && text_at(tokens, index + 1) == ":") =>
                    {
                        self.members.extend((!is_top).then(|| (token.name(), None)))
                    }
                    Kind::Word if before == "::" && !is_leading_colons(tokens, index - 1) => {
                        self.members.push((token.name(), None));
                    }
                    Kind::Word
                        if before == "!" && text_before(tokens, index - 1) == "macro_rules" => {}
                    Kind::Word => {
                        let mut path = if before == "::" {
                            vec!["", token.name()]
                        } else {
                            vec![token.name()]
                        };
                        while text_at(tokens, last + 1) == "::"
                            && !is_leading_colons(tokens, last + 1)
                            && tokens.get(last + 2).is_some_and(|next| next.kind == Kind::Word)
                        {
                            last += 2;
                            path.push(tokens[last].name());
                        }
                        let is_call = is_macro_call(tokens, last);
                        mention(
                            path,
                            if is_call {
                                Usage::Macro(words(&tokens[last + 2].children))
                            } else {
                                Usage::Plain
                            },
                        );
                    }
                    Kind::Variable => self.calls_its_arguments |= matches!(before, "." | "::"),
                    Kind::Literal => format_arguments(token.text)
                        .for_each(|name| mention(vec![name], Usage::Plain)),
                    _ if token.is_group() => self.scan(
                        &token.children,
                        is_optional() || is_macro_body(tokens, index),
                        false,
                    ),
                    _ => {}
                }
            }
            index = last + 1;
        }
    }
}

fn method_call<'a>(tokens: &[Token<'a>], index: usize) -> Option<Member<'a>> {
    let (name, next) = (tokens[index].name(), tokens.get(index + 1)?);
    if next.kind != Kind::Parens {
        return (next.text == "::" || next.text.starts_with('$')).then_some((name, None));
    }
    // Closures, generics and macro variables hide how many arguments the commas part.
    let is_plain =
        !next.children.iter().any(|t| matches!(t.text, "|" | "<") || t.text.starts_with('$'));
    Some((name, is_plain.then(|| comma_separated(&next.children).count())))
}

pub fn words<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let mut words = Vec::new();
    crate::tokens::walk(tokens, &mut |list, index| {
        words.extend((list[index].kind == Kind::Word).then(|| list[index].name()));
    });
    words
}

/// The names that a format string captures, as in `{LIMIT}` and `{:WIDTH$}`.
fn format_arguments(literal: &str) -> impl Iterator<Item = &str> {
    let placeholders = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    placeholders
        .flat_map(|inside| inside.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()))
        .filter(|word| !word.is_empty())
}
