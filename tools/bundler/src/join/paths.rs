//! Points `crate` and the names of crates at their modules in the paste.

use super::Changes;
use super::scope::{Module, Scopes};
use crate::assembly::Place;
use crate::crates::CrateId;
use crate::names::calls::{Calls, Macro};
use crate::names::mentions::rest_of_path;
use crate::names::tree::Namespace;
use crate::syntax::imports::{self, Import, extern_crate};
use crate::syntax::source::Edit;
use crate::syntax::tokens::{
    self, Kind, Token, is_leading_colons, item_start, text_at, text_before,
};
use std::collections::BTreeSet;

pub fn rewrite<'a>(top: Module<'a>, scopes: &Scopes<'a>, calls: &Calls<'a>, changes: &mut Changes) {
    let macros: Vec<&Macro> = calls.macros.iter().filter(|m| m.owner == top.owner).collect();
    let mut paths = Paths { owner: top.owner, scopes, calls, macros, changes };
    paths.module(top);
    let passed = scopes.passed.range((top.owner, "")..).take_while(|(id, _)| *id == top.owner);
    let passed: Vec<Import> = passed.map(|(_, name)| paths.import(name)).collect();
    if !passed.is_empty() {
        let (name, passed) = (scopes.passed_module(), imports::print(&passed));
        changes.import(
            top,
            &format!("pub mod {name} {{ pub use {passed}; pub use ::{{core, std}}; }}"),
        );
    }
}

struct Paths<'p, 'a> {
    owner: CrateId,
    scopes: &'p Scopes<'a>,
    calls: &'p Calls<'a>,
    macros: Vec<&'p Macro<'a>>,
    changes: &'p mut Changes,
}

/// The crates that a module's code names, and that are left to an import.
#[derive(Default)]
struct Named<'a> {
    in_paths: BTreeSet<&'a str>,
    as_arguments: BTreeSet<&'a str>,
}

impl<'p, 'a> Paths<'p, 'a> {
    fn module(&mut self, module: Module<'a>) {
        let mut named = Named::default();
        self.scan(module, module.body, &mut named);
        let plain = named.in_paths.difference(&named.as_arguments);
        let free = plain.filter(|name| !self.scopes.has(module, name, Namespace::Type));
        let imports: Vec<Import> = free.map(|name| self.import(name)).collect();
        if !imports.is_empty() {
            self.changes.import(module, &format!("use {};", imports::print(&imports)));
        }
        // A macro may pass a crate on, or declare something by its name. A glob allows both.
        if let Some(passed) = module.braces.and_then(|braces| self.passed_to_macro_at(braces)) {
            self.changes.import(module, &format!("use {passed}::*;"));
        } else if let Some(passed) =
            self.passed_by(self.owner).filter(|_| !named.as_arguments.is_empty())
        {
            self.changes.import(module, &format!("pub use {passed}::*;"));
        }
    }

    fn import(&self, name: &'a str) -> Import<'a> {
        let segments: Vec<&str> = self.scopes.path(self.scopes.crates[&(self.owner, name)]);
        let rename = Some(name).filter(|name| segments.last() != Some(name));
        Import { segments, rename: rename.map(escaped), start: 0, end: 0 }
    }

    /// The path of the module with the crates that a crate passes to macros, if it passes any.
    fn passed_by(&self, id: CrateId) -> Option<String> {
        let path =
            || format!("{}::{}", self.scopes.path(id).join("::"), self.scopes.passed_module());
        self.scopes.passed.iter().any(|(other, _)| *other == id).then(path)
    }

    fn passed_to_macro_at(&self, token: &Token) -> Option<String> {
        let within =
            self.macros.iter().find(|m| m.definition.body.range().contains(&token.start))?;
        self.passed_by(within.first_caller())
    }

    /// Only a crate can be in `::$name` and in `extern crate $name`.
    fn variable(&mut self, tokens: &[Token<'a>], index: usize) {
        // In and after a repetition, `::` goes on from the segments before it.
        let goes_on: bool = index + 1 == tokens.len()
            || matches!(text_at(tokens, index.wrapping_sub(2)), "*" | "+");
        let (first, keyword) = match text_before(tokens, index) {
            "::" if is_leading_colons(tokens, index - 1) && !goes_on => (index - 1, " "),
            "crate" if text_before(tokens, index - 1) == "extern" => (index - 2, "use "),
            _ => return,
        };
        let (range, passed) =
            (tokens[first].start..tokens[index].start, self.passed_to_macro_at(&tokens[index]));
        self.changes
            .edits
            .extend(passed.map(|path| Edit::replace(range, format!("{keyword}{path}::"))));
    }

    fn scan(&mut self, module: Module<'a>, tokens: &'a [Token<'a>], named: &mut Named<'a>) {
        for (index, token) in tokens.iter().enumerate() {
            if let Some(inner) = module.inner(tokens, index) {
                self.module(inner);
            } else if token.kind == Kind::Word {
                self.extern_crate(module, tokens, index);
                self.imports(module, tokens, index);
                self.word(module, tokens, index, named);
                if tokens::is_macro_call(tokens, index) {
                    let place: Place = (self.owner, token.start);
                    named.as_arguments.extend(self.scopes.passed_at(self.calls, place, false));
                    named.in_paths.extend(self.left_to_caller(place));
                }
            } else if token.kind == Kind::Variable {
                self.variable(tokens, index);
            } else if text_at(tokens, index.wrapping_sub(2)) != "stringify" {
                self.scan(module, &token.children, named);
            }
        }
    }

    fn word(
        &mut self,
        module: Module<'a>,
        tokens: &[Token<'a>],
        index: usize,
        named: &mut Named<'a>,
    ) {
        let (token, before, after) =
            (&tokens[index], text_before(tokens, index), text_at(tokens, index + 1));
        let is_absolute = before == "::" && is_leading_colons(tokens, index - 1);
        let is_renamed_top = matches!(token.text, "crate" | "$crate") && before == "use";
        let is_library: bool = self.owner != CrateId::Solution;

        let stays_here = |found: &Macro| found.callers.iter().all(|&(id, _)| id == self.owner);
        if token.text == "pub"
            && matches!(after, "(crate)" | "(in crate)")
            && is_library
            && self.exported_at(token).is_none_or(stays_here)
        {
            // A method or field that others could see now would hide the one that they meant.
            let scope = format!("(in {})", self.scopes.path(self.owner).join("::"));
            self.changes.edits.push(Edit::replace(tokens[index + 1].range(), scope));
        }
        if !(is_head(tokens, index) || is_absolute || is_renamed_top) {
            return;
        }
        if let Some(id) = self.meaning(tokens, index, is_absolute) {
            let sign: &str = if token.text == "$crate" { "$" } else { "" };
            let range = tokens[index - usize::from(is_absolute)].start..token.end();
            self.changes
                .edits
                .push(Edit::replace(range, sign.to_owned() + &self.scopes.path(id).join("::")));
        } else if self.krate(token.name()).is_some() {
            named.in_paths.insert(token.name());
        } else if self.scopes.std_crates.contains(&(self.owner, token.text))
            && (is_absolute
                || module.braces.is_none()
                || !self.scopes.has(module, token.text, Namespace::Type))
        {
            // It has all the paths of the other two.
            self.changes.edits.push(Edit::replace(token.range(), "std"));
        }
    }

    /// The crates that a call's macros name, where only the caller's scope can tell what is meant.
    fn left_to_caller(&self, call: Place) -> Vec<&'a str> {
        let Some((_, expansion)) = self.calls.made.get(&call) else { return Vec::new() };
        let mut names: Vec<&str> = Vec::new();
        for found in self.calls.expanded(expansion) {
            let heads =
                tokens::find(&found.definition.body.children, is_head).into_iter().map(Token::name);
            names.extend(heads.filter(|name| {
                [self.owner, found.owner].iter().any(|&id| self.scopes.may_be_hidden(id, name))
                    && self.krate(name).is_some()
            }));
        }
        names
    }

    /// The crate that the first word of a path leads to, if no import can take it there.
    fn meaning(
        &mut self,
        tokens: &[Token<'a>],
        index: usize,
        is_absolute: bool,
    ) -> Option<CrateId> {
        let (scopes, own, word) = (self.scopes, self.owner, &tokens[index]);
        let in_macro = self.macros.iter().any(|m| m.definition.body.range().contains(&word.start));
        let is_hidden =
            |id: CrateId, name| [id, own].iter().any(|&p| scopes.may_be_hidden(p, name));
        let meaning_for = |id: CrateId| match word.name() {
            "$crate" => Some(own),
            "crate" => Some(id),
            name if is_absolute || (in_macro && !is_hidden(id, name)) => {
                scopes.crates.get(&(id, name)).copied()
            }
            _ => None,
        };
        let Some(exported) = self.exported_at(word) else { return meaning_for(own) };
        let meant: Option<CrateId> = meaning_for(exported.first_caller());
        let rest: Vec<&str> = rest_of_path(tokens, index).1;
        for &call @ (caller, _) in &exported.callers {
            let is_same: bool = match (meaning_for(caller), meant) {
                (Some(one), Some(other)) => {
                    one == other || scopes.have_same_item([one, other], &rest)
                }
                // A caller that has nothing by that name cannot have expanded this rule.
                (None, Some(_)) => !is_hidden(caller, word.name()),
                (theirs, None) => theirs.is_none(),
            };
            if !is_same {
                let text = format!(
                    "a macro that is called here means another `{}` in the paste",
                    word.text
                );
                self.changes
                    .warnings
                    .push(scopes.assembly.warning(&[call, (own, word.start)], text));
            }
        }
        meant
    }

    fn exported_at(&self, token: &Token) -> Option<&'p Macro<'a>> {
        let mut exported = self.macros.iter().filter(|m| m.definition.export.is_some());
        exported.find(|m| m.definition.body.range().contains(&token.start)).copied()
    }

    fn extern_crate(&mut self, module: Module, tokens: &[Token<'a>], index: usize) {
        let Some((end, name, alias)) = extern_crate(tokens, index) else { return };
        let source = self.scopes.assembly.source(self.owner);
        let item = tokens::range_of(&tokens[item_start(tokens, index)..=end]);
        let other = self.krate(if name == "self" { alias } else { name });
        let edits = &mut self.changes.edits;
        let macro_use = tokens::attributes_named(tokens, index, "macro_use");
        let macro_use = macro_use.map(|attribute| source.removal(attribute.range()));
        if let Some(path) = other.map(|other| self.scopes.path(other)) {
            let rename =
                if path.last() == Some(&alias) { String::new() } else { format!(" as {alias}") };
            let import = format!("use {}{rename};", path.join("::"));
            edits.push(Edit::insert(item.start, "#[allow(unused_imports)] "));
            edits.push(Edit::replace(tokens[index].start..item.end, import));
            edits.extend(macro_use);
        } else if self.owner != CrateId::Solution {
            // Unless it is the usual line at the top, paths such as `self::std` go through it.
            if name == alias && module.braces.is_none() && text_before(tokens, index) != "pub" {
                edits.push(source.removal(item));
            } else {
                edits.extend(macro_use);
            }
        }
    }

    /// An import of a whole crate, or of a module with the crate's name, cannot go through another.
    fn imports(&mut self, module: Module<'a>, tokens: &[Token<'a>], index: usize) {
        let Some((imports, _)) = imports::parse(tokens, index) else { return };
        if text_at(tokens, index + 1) == "::" && text_at(tokens, index + 2).starts_with('{') {
            self.changes.edits.push(Edit::replace(tokens[index + 1].range(), ""));
        }
        for import in imports {
            let (path, binding) = (import.path(), import.binding());
            let Some(&head) = path.first().filter(|head| !module.declares_type(head)) else {
                continue;
            };
            let Some(target) = self.krate(head).map(|other| self.scopes.path(other)) else {
                continue;
            };
            let is_whole: bool = path.len() == 1 && binding.is_some();
            if is_whole || (binding == Some(head) && self.scopes.has(module, head, Namespace::Type))
            {
                let range = import.start..import.start + import.segments[0].len();
                self.changes.edits.push(Edit::replace(range, target.join("::")));
            }
            if is_whole && import.rename.is_none() && target.last() != Some(&head) {
                self.changes.edits.push(Edit::insert(import.end, format!(" as {}", escaped(head))));
            }
        }
    }

    fn krate(&self, name: &'a str) -> Option<CrateId> {
        self.scopes.crates.get(&(self.owner, name.trim_start_matches("r#"))).copied()
    }
}

fn is_head(tokens: &[Token], index: usize) -> bool {
    !matches!(text_before(tokens, index), "::" | ".")
        && text_at(tokens, index + 1) == "::"
        && text_at(tokens, index + 2) != "<"
}

/// A crate's name as every edition takes it.
fn escaped(name: &str) -> &str {
    if name == "gen" { "r#gen" } else { name }
}
