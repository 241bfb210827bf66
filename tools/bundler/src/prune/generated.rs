//! What a top-level macro call generates, judged from the macro's text without expanding it.

use super::mentions::words;
use crate::tokens::{Kind, Token, is_macro_call, text_at, text_before};

#[derive(Default)]
pub struct Generated<'t, 'a> {
    pub names: Vec<&'a str>,
    /// The methods of the traits that it declares.
    pub methods: Vec<&'a str>,
    /// The header of each `impl`.
    pub impls: Vec<&'t [Token<'a>]>,
    arguments: Vec<&'a str>,
    followed: Vec<&'a str>,
}

/// Gives the rules of the macros with a name.
pub type Definitions<'d, 't, 'a> = &'d dyn Fn(&str) -> Vec<&'t [Token<'a>]>;

impl<'t, 'a> Generated<'t, 'a> {
    pub fn by(call: &'t [Token<'a>], definitions: Definitions<'_, 't, 'a>) -> Self {
        let arguments =
            call.iter().filter(|token| token.is_group()).flat_map(|group| words(&group.children));
        let mut generated = Self { arguments: arguments.collect(), ..Self::default() };
        generated.scan(call, definitions);
        generated
    }

    fn scan(&mut self, tokens: &'t [Token<'a>], definitions: Definitions<'_, 't, 'a>) {
        for (index, token) in tokens.iter().enumerate() {
            let before = text_before(tokens, index);
            let header = || {
                tokens[index..].split(|token| token.kind == Kind::Braces).next().unwrap_or_default()
            };
            if token.text == "impl" && !matches!(before, "->" | ":" | "&") {
                self.impls.push(header());
            } else if token.text == "trait" {
                let body =
                    tokens.get(index + header().len()).map_or(&[][..], |body| &body.children);
                let methods = (0..body.len()).filter(|&index| text_before(body, index) == "fn");
                self.methods.extend(methods.map(|index| body[index].name()));
            } else if before == "$" && token.kind == Kind::Parens {
                self.scan(&token.children, definitions);
            } else if is_macro_call(tokens, index) {
                self.scan(&tokens[index + 2].children, definitions);
                self.follow(token.name(), definitions);
            }
            self.declaration(tokens, index);
        }
    }

    fn follow(&mut self, name: &'a str, definitions: Definitions<'_, 't, 'a>) {
        if !self.followed.contains(&name) {
            self.followed.push(name);
            for rules in definitions(name) {
                let transcribers =
                    (0..rules.len()).filter(|&index| text_before(rules, index) == "=>");
                transcribers.for_each(|index| self.scan(&rules[index].children, definitions));
            }
        }
    }

    fn declaration(&mut self, tokens: &[Token<'a>], index: usize) {
        let is_capitalised = match tokens[index].text {
            "struct" | "enum" | "union" | "trait" | "type" | "const" | "static" => true,
            "fn" | "mod" => false,
            _ => return,
        };
        let skip = usize::from(matches!(text_at(tokens, index + 1), "mut" | "ref"));
        match tokens.get(index + 1 + skip) {
            Some(name) if name.kind == Kind::Word => self.names.push(name.name()),
            // The name is an argument, and naming conventions narrow down which.
            Some(name) if name.kind == Kind::Variable => {
                let fits = |word: &&str| word.starts_with(char::is_uppercase) == is_capitalised;
                let fitting: Vec<&str> = self.arguments.iter().copied().filter(fits).collect();
                self.names.extend(if fitting.is_empty() { &self.arguments } else { &fitting });
            }
            _ => {}
        }
    }
}
