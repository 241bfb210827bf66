//! Stage 4: makes each crate a module of `crate::bundled`, with paths that still lead where they did.
//!
//! A module that names a crate gets an import of it, so the solution's own paths stay as written.

mod macros;
mod scope;

use crate::Unit;
use crate::source::{Edit, Source};
use crate::tokens::{self, Kind, Token, is_leading_colons, item_start, text_at, text_before};
use crate::{imports, lexer};
use anyhow::Result;
use macros::Macros;
use scope::Scope;
use std::collections::BTreeMap;

pub struct Layout {
    /// The module that holds the crates: `bundled`, unless the solution uses that word.
    pub home: String,
    /// The import that gives the solution's top level its crates.
    pub glue: Source,
}

pub fn reroot(units: &mut [Unit]) -> Result<Layout> {
    let home = unused_name("bundled", &units[0].source);
    let lexed = units.iter().map(|unit| lexer::lex(&unit.source)).collect::<Result<Vec<_>>>()?;
    let macros = Macros::find(units, &lexed);

    let mut glue = Source::default();
    let mut sources = Vec::new();
    for (index, (unit, tokens)) in units.iter().zip(&lexed).enumerate() {
        let mut rerooter = Rerooter::new(units, index, &home, tokens);
        let imports = rerooter.module(tokens);
        let mut edits = macros.rename(index, tokens, &home);
        edits.extend(macros.shield(index, tokens, &home));
        edits.extend(rerooter.edits);
        let mut source = unit.source.edited(edits);
        if index == 0 {
            glue.push_str(&imports);
        } else {
            source.push_str(&format!("\n{imports}{}", macros.aliases(index)));
        }
        sources.push(source);
    }
    units.iter_mut().zip(sources).for_each(|(unit, source)| unit.source = source);
    Ok(Layout { home, glue })
}

fn unused_name(wish: &str, solution: &Source) -> String {
    let mut name = wish.to_owned();
    while solution.has_word(&name) {
        name.push('_');
    }
    name
}

struct Rerooter<'a> {
    source: &'a Source,
    home: &'a str,
    /// This crate's name, unless it is the solution.
    library: Option<&'a str>,
    /// The names that lead to other crates here, each with the crate's own name.
    crates: BTreeMap<&'a str, &'a str>,
    /// The names of all modules that this crate declares.
    own_modules: Vec<&'a str>,
    edits: Vec<Edit>,
}

impl<'a> Rerooter<'a> {
    fn new(units: &'a [Unit], index: usize, home: &'a str, tokens: &[Token<'a>]) -> Self {
        let unit = &units[index];
        let mut crates: BTreeMap<&str, &str> =
            units[1..].iter().map(|u| (&*u.krate.name, &*u.krate.name)).collect();
        // The stand-ins name proconio, which depends on them.
        let is_stand_in = matches!(unit.krate.root, crate::Root::StandIn);
        crates.retain(|name, _| is_stand_in || unit.uses.contains(name));
        for (_, name, alias) in (0..tokens.len()).filter_map(|index| extern_crate(tokens, index)) {
            if let Some(&name) = crates.get(name) {
                crates.insert(alias, name);
            }
        }
        let mut own_modules = Vec::new();
        tokens::walk(tokens, &mut |list, index| {
            own_modules.extend((text_before(list, index) == "mod").then(|| list[index].text));
        });
        let library = (index > 0).then_some(unit.krate.name.as_str());
        Self { source: &unit.source, home, library, crates, own_modules, edits: Vec::new() }
    }

    /// Rewrites a module's paths, and returns the imports that it needs.
    fn module(&mut self, tokens: &[Token<'a>]) -> String {
        let mut named = Vec::new();
        self.paths(tokens, false, &mut named);
        named.sort_unstable();
        named.dedup();
        let scope = Scope::of(tokens);
        named.retain(|name| !scope.shadows(name, self.own_modules.contains(name)));

        let import = |alias: &&str| match self.crates[alias] {
            name if name == *alias => name.to_owned(),
            name => format!("{name} as {alias}"),
        };
        let allow = if self.library.is_none() { "#[allow(unused_imports)]\n" } else { "" };
        match named.iter().map(import).collect::<Vec<String>>().as_slice() {
            [] => String::new(),
            [only] => format!("{allow}use crate::{}::{only};\n", self.home),
            several => format!("{allow}use crate::{}::{{{}}};\n", self.home, several.join(", ")),
        }
    }

    /// Collects in `named` the crates that are left to an import.
    fn paths(&mut self, tokens: &[Token<'a>], in_macro: bool, named: &mut Vec<&'a str>) {
        for (index, token) in tokens.iter().enumerate() {
            if token.kind == Kind::Braces && text_at(tokens, index.wrapping_sub(2)) == "mod" {
                let imports = self.module(&token.children);
                self.edits.push(Edit::insert(token.end() - 1, imports));
            } else if token.kind == Kind::Word {
                self.declaration(tokens, index, named);
                self.word(tokens, index, in_macro, named);
            } else {
                self.paths(
                    &token.children,
                    in_macro || tokens::is_macro_body(tokens, index),
                    named,
                );
            }
        }
    }

    fn word(
        &mut self,
        tokens: &[Token<'a>],
        index: usize,
        in_macro: bool,
        named: &mut Vec<&'a str>,
    ) {
        let (token, before, after) =
            (&tokens[index], text_before(tokens, index), text_at(tokens, index + 1));
        let is_absolute = before == "::" && is_leading_colons(tokens, index - 1);
        let is_head = (is_absolute || !matches!(before, "::" | "."))
            && after == "::"
            && text_at(tokens, index + 2) != "<";
        let start = if is_absolute { tokens[index - 1].start } else { token.start };
        let is_own_module = self.own_modules.contains(&token.text);

        match (token.text, self.library) {
            ("crate" | "$crate", Some(name))
                if matches!(after, "::" | "as") && before != "extern" =>
            {
                self.edits.push(Edit::insert(token.end(), format!("::{}::{name}", self.home)));
            }
            // `extern crate alloc` works only at the top of a crate, and std has all the same paths.
            ("alloc", Some(_))
                if is_head && !is_own_module && self.source.text().contains("crate alloc") =>
            {
                self.edits.push(Edit::replace(token.range(), "std"));
            }
            (alias, _) => match self.crates.get(alias) {
                // A macro's paths are looked up wherever it is called.
                Some(name) if is_absolute || (is_head && in_macro && !is_own_module) => {
                    self.edits.push(Edit::replace(
                        start..token.end(),
                        format!("crate::{}::{name}", self.home),
                    ));
                }
                Some(_) if is_head => named.push(alias),
                _ => {}
            },
        }
    }

    /// Handles `extern crate` and the imports of a whole crate.
    fn declaration(&mut self, tokens: &[Token<'a>], index: usize, named: &mut Vec<&'a str>) {
        if let Some((end, name, alias)) = extern_crate(tokens, index) {
            let item = &tokens[item_start(tokens, index)..=end];
            if self.crates.contains_key(name) {
                let rename = if alias == name { String::new() } else { format!(" as {alias}") };
                let import = format!("use crate::{}::{name}{rename};", self.home);
                self.edits.push(Edit::insert(item[0].start, "#[allow(unused_imports)] "));
                self.edits.push(Edit::replace(tokens::range_of(&tokens[index..=end]), import));
                let macro_use = tokens::attributes_named(tokens, index, "macro_use");
                self.edits
                    .extend(macro_use.map(|attribute| self.source.removal(attribute.range())));
            } else if self.library.is_some() && name == alias {
                self.edits.push(self.source.removal(tokens::range_of(item)));
            }
        }
        let Some((imports, _)) = imports::parse(tokens, index) else { return };
        let has_bare_colons =
            text_at(tokens, index + 1) == "::" && tokens[index + 2].kind == Kind::Braces;
        if has_bare_colons {
            self.edits.push(Edit::replace(tokens[index + 1].range(), ""));
        }
        for import in imports {
            match import.path()[..] {
                [name] if self.crates.contains_key(name) && !self.own_modules.contains(&name) => {
                    if import.binding() == Some(name) {
                        self.edits
                            .push(Edit::insert(import.start, format!("crate::{}::", self.home)));
                    } else {
                        named.push(name);
                    }
                }
                _ => {}
            }
        }
    }
}

/// If `extern crate name as alias;` starts at `index`, gives the index of its `;`, the name and the alias.
pub fn extern_crate<'a>(tokens: &[Token<'a>], index: usize) -> Option<(usize, &'a str, &'a str)> {
    if text_at(tokens, index) != "extern" {
        return None;
    }
    match [1, 2, 3, 4, 5].map(|offset| text_at(tokens, index + offset)) {
        ["crate", name, ";", ..] => Some((index + 3, name, name)),
        ["crate", name, "as", alias, ";"] => Some((index + 5, name, alias)),
        _ => None,
    }
}
