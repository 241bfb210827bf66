//! What an item adds to the program beyond its name, in its body or through the macros that it calls.
//!
//! Macros are not expanded. Every rule of every macro with the called name is taken to apply.

use super::calls::Calls;
use super::header::Header;
use super::mentions::words;
use crate::assembly::Place;
use crate::crates::CrateId;
use crate::syntax::tokens::{self, Kind, Token, find, is_macro_call, text_at, text_before};
use crate::syntax::{Import, imports, macros};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::replace;

/// Attributes that give an item an effect without anything naming it.
const LINKED: [&str; 6] =
    ["global_allocator", "no_mangle", "export_name", "link_section", "used", "link"];

#[derive(Default)]
pub struct Hidden<'a> {
    /// The items and macros that a macro call may declare.
    pub names: Vec<&'a str>,
    pub macros: Vec<&'a str>,
    /// Whether one of `names` may stand for a type or value that exists without it.
    pub declares_aliases: bool,
    pub declares_traits: bool,
    /// The functions and constants at any depth.
    pub members: Vec<&'a str>,
    /// The impls that may be for types from outside.
    pub impls: Vec<Header<'a>>,
    /// The traits of all its impls.
    pub traits: Vec<&'a [Token<'a>]>,
    /// The arguments of the bundle's macros.
    pub passed: Vec<&'a [Token<'a>]>,
    pub is_linked: bool,
    /// Whether it has imports or modules that the tree does not know.
    pub has_own_scopes: bool,
    /// Whether an argument may become the end of a path.
    pub completes_paths: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    /// What is declared here belongs to the item's module.
    Module,
    /// Passed to a macro that may lift any of it to the module.
    Arguments,
    Body,
}

/// Where the tokens that are being scanned stand.
#[derive(Clone, Copy)]
struct ScanState<'s, 'a> {
    calls: &'s Calls<'a>,
    /// Where the item starts.
    place: Place,
    level: Level,
    in_macro: bool,
    /// The types that the enclosing blocks declare.
    types: &'s [&'s str],
}

impl<'a> Hidden<'a> {
    pub fn of(tokens: &'a [Token<'a>], owner: CrateId, is_call: bool, calls: &Calls<'a>) -> Self {
        let place: Place = (owner, tokens::range_of(tokens).start);
        let level = if is_call { Level::Module } else { Level::Body };
        let context = ScanState { calls, place, level, in_macro: false, types: &[] };
        let mut scanner = Scanner::default();
        scanner.scan(tokens, context);
        scanner.follow_arguments(context);

        let Scanner { mut found, passed_names, names_items, names_macros, .. } = scanner;
        let passed: BTreeSet<&str> = found.passed_words();
        found.members.extend(&passed);
        found.names.extend(passed_names.iter().filter(|_| names_items));
        found.macros.extend(passed.iter().filter(|_| names_macros));
        found
    }

    pub fn passed_words(&self) -> BTreeSet<&'a str> {
        self.passed.iter().flat_map(|tokens| words(tokens)).collect()
    }
}

#[derive(Default)]
struct Scanner<'a> {
    found: Hidden<'a>,
    /// The macros that have been scanned: for a body, or else for the call with these arguments.
    followed: HashSet<(&'a str, Option<*const Token<'a>>)>,
    /// Whether an argument may be the name of an item, or of a macro.
    names_items: bool,
    names_macros: bool,
    /// Whether an argument may be called as a macro.
    calls_arguments: bool,
    /// The variables of the rule being read whose words are known.
    bound: HashMap<&'a str, &'a str>,
    /// The arguments that may become names of the module.
    passed_names: BTreeSet<&'a str>,
}

impl<'a> Scanner<'a> {
    fn scan(&mut self, tokens: &'a [Token<'a>], outer: ScanState<'_, 'a>) {
        let is_type = |word: &Token| matches!(word.text, "struct" | "enum" | "union" | "trait");
        let own = tokens.windows(2).filter(|pair| is_type(&pair[0])).map(|pair| pair[1].text);
        let types: Vec<&str> = outer.types.iter().copied().chain(own).collect();
        let context = ScanState { types: &types, ..outer };

        for (index, token) in tokens.iter().enumerate() {
            match token.text {
                _ if token.kind == Kind::Attribute => {
                    self.found.is_linked |=
                        words(&token.children).iter().any(|w| LINKED.contains(w));
                }
                _ if token.is_group() => self.group(tokens, index, context),
                "impl" => self.impl_block(tokens, index, context),
                "::" => self.found.completes_paths |= is_open_path(tokens, index),
                "use" if context.in_macro => {
                    self.found.has_own_scopes |= opens_scope(tokens, index, context)
                }
                "macro_rules" => match macros::defined_at(tokens, index) {
                    Some(name) if !name.starts_with('$') => self.found.macros.push(name),
                    _ => self.names_macros = true,
                },
                "struct" | "enum" | "union" | "trait" | "type" | "const" | "static" | "fn"
                | "mod" => self.declaration(tokens, index, context.level),
                _ => {}
            }
        }
    }

    fn group(&mut self, tokens: &'a [Token<'a>], index: usize, mut context: ScanState<'_, 'a>) {
        let group: &Token = &tokens[index];
        let [before, two_before] = [1, 2].map(|back| text_at(tokens, index.wrapping_sub(back)));
        if before == "!" && is_call(tokens, index.wrapping_sub(2)) {
            return self.call(&tokens[index - 2], group, context);
        }
        // An `impl` first in parentheses is a type, and hides nothing.
        let is_type_list = group.kind != Kind::Braces && before != "$" && !context.in_macro;
        let skipped = usize::from(is_type_list && text_at(&group.children, 0) == "impl");
        let holds_items =
            matches!(before, "$" | "extern") || matches!(two_before, "mod" | "extern");
        if !holds_items && context.level == Level::Module {
            context.level = Level::Body;
        }
        context.in_macro |= tokens::is_macro_body(tokens, index);
        self.scan(&group.children[skipped..], context);
    }

    fn impl_block(&mut self, tokens: &'a [Token<'a>], keyword: usize, context: ScanState) {
        let before: &str = text_before(tokens, keyword);
        let is_a_type =
            matches!(before, "->" | ":" | "&" | "mut" | "<" | "=") || before.starts_with('\'');
        if is_a_type {
            return;
        }
        // A keyword that is passed by itself lets a macro write any impl at all.
        let header = Header::parse(&tokens[keyword + 1..]);
        let is_body = |next: &Token| next.kind == Kind::Braces || next.text.starts_with('$');
        let is_whole: bool = !header.trait_.is_empty() && !header.self_type.is_empty();
        self.found.is_linked |=
            context.in_macro && !is_whole && !tokens[keyword..].iter().any(is_body);
        self.found.traits.push(header.trait_);
        if ![header.trait_, header.self_type].iter().any(|it| names_one_of(it, context.types)) {
            self.found.impls.push(header);
        }
    }

    fn declaration(&mut self, tokens: &'a [Token<'a>], index: usize, level: Level) {
        let (keyword, next) = (tokens[index].text, text_at(tokens, index + 1));
        let at: usize = index + 1 + usize::from(matches!(next, "mut" | "ref"));
        let name = tokens.get(at).filter(|name| name.kind == Kind::Word).map(Token::name);
        self.found.has_own_scopes |= keyword == "mod";
        self.found.members.extend(name.filter(|_| matches!(keyword, "fn" | "const")));
        // `fn(u8)` and `const {}` declare nothing.
        if level == Level::Body || next.starts_with(['(', '{']) {
            return;
        }
        let is_parameter = matches!(text_before(tokens, index), "<" | ",");
        let is_constant = keyword == "const" && !is_parameter && next != "fn";
        self.found.declares_aliases |= keyword == "type" || is_constant;
        self.found.declares_traits |= keyword == "trait";
        let bound = self.bound.get(text_at(tokens, at)).copied();
        match name.or(bound) {
            Some(name) => self.found.names.push(name),
            None => self.names_items = true,
        }
    }

    fn call(&mut self, name: &Token<'a>, arguments: &'a Token<'a>, context: ScanState<'_, 'a>) {
        let is_known: bool = context.calls.named.contains_key(name.name());
        let is_std = matches!(name.text, "thread_local" | "compile_error");
        let is_unknown_item = context.level == Level::Module && !is_known && !is_std;
        if is_known || is_unknown_item || name.kind != Kind::Word || name.text == "thread_local" {
            self.found.passed.push(&arguments.children);
            let names = find(&arguments.children, |list, index| {
                list[index].kind == Kind::Word && !matches!(text_before(list, index), "::" | ".")
            });
            let names = names.into_iter().filter(|_| context.level != Level::Body);
            self.passed_names.extend(names.map(Token::name));
        }
        self.follow(name.name(), &arguments.children, context);
        self.calls_arguments |= name.kind != Kind::Word;
        if is_unknown_item {
            self.found.impls.push(Header::default());
            self.names_items = true;
        }
        let level = if context.level == Level::Body { Level::Body } else { Level::Arguments };
        self.scan(&arguments.children, ScanState { level, in_macro: true, ..context });
    }

    /// Scans what a macro expands to, if the bundle defines it.
    fn follow(&mut self, name: &'a str, arguments: &[Token<'a>], context: ScanState<'_, 'a>) {
        let level = if context.level == Level::Body { Level::Body } else { Level::Module };
        if !self.followed.insert((name, (level != Level::Body).then_some(arguments.as_ptr()))) {
            return;
        }
        let in_rule = ScanState { level, in_macro: true, types: &[], ..context };
        let macros = context.calls.in_scope(name, context.place).into_iter();
        for rule in macros.flat_map(|found| found.definition.body.children.windows(3)) {
            if let [pattern, Token { text: "=>", .. }, body] = rule {
                let outer = replace(&mut self.bound, bind(&pattern.children, arguments));
                self.scan(&body.children, in_rule);
                self.bound = outer;
            }
        }
    }

    /// Takes each word that was passed for a macro, until that leads to no new one.
    fn follow_arguments(&mut self, context: ScanState<'_, 'a>) {
        let mut known: usize = 0;
        while self.calls_arguments && known < self.followed.len() {
            known = self.followed.len();
            self.found.passed_words().into_iter().for_each(|word| self.follow(word, &[], context));
        }
    }
}

/// Whether a variable or a repetition goes on from the `::` at `index`, where a module may precede it.
fn is_open_path(tokens: &[Token], index: usize) -> bool {
    let before: &str = text_before(tokens, index);
    let is_open = text_at(tokens, index + 1).starts_with('$') || before.starts_with("($");
    is_open && !matches!(before, "Self" | ">")
}

/// Whether the `use` at `index` may bring in a name that matters outside its block.
fn opens_scope(tokens: &[Token], index: usize, context: ScanState) -> bool {
    let is_all_std =
        imports::parse(tokens, index).is_some_and(|(all, _)| all.iter().all(Import::is_from_std));
    text_at(tokens, index + 1) != "<" && !(is_all_std && context.level == Level::Body)
}

/// Whether a trait or type is sure to name one of `types`.
fn names_one_of(tokens: &[Token], types: &[&str]) -> bool {
    let is_one =
        |index: usize| types.contains(&tokens[index].text) && text_before(tokens, index) != "::";
    (0..tokens.len()).any(is_one) && tokens.iter().all(|token| token.text != "as")
}

/// Matches a pattern for as long as each piece of it takes exactly one token.
fn bind<'a>(mut pattern: &[Token<'a>], arguments: &[Token<'a>]) -> HashMap<&'a str, &'a str> {
    let mut bound = HashMap::new();
    for argument in arguments.iter().take_while(|argument| !argument.text.starts_with('$')) {
        match pattern {
            [variable, _, Token { text: "ident", .. }, rest @ ..]
                if variable.kind == Kind::Variable =>
            {
                bound.insert(variable.text, argument.name());
                pattern = rest;
            }
            [literal, rest @ ..] if literal.text == argument.text => pattern = rest,
            _ => break,
        }
    }
    bound
}

/// Whether a macro's name, or a variable or repetition that holds one, is called at `index`.
fn is_call(tokens: &[Token], index: usize) -> bool {
    let ends_repetition = matches!(text_at(tokens, index), "*" | "+")
        && (2..=3).any(|back| text_at(tokens, index.wrapping_sub(back)) == "$");
    is_macro_call(tokens, index)
        || ends_repetition
        || tokens.get(index).is_some_and(|name| name.kind == Kind::Variable)
}
