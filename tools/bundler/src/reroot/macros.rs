//! Exported macros. `#[macro_export]` puts a macro at the top of the bundle, among the solution's own
//! names, so each is renamed there and gets its old name back inside its crate's module.

use super::{extern_crate, unused_name};
use crate::source::Edit;
use crate::tokens::{Token, attributes_named, is_macro_call, range_of, text_at, text_before, walk};
use crate::{Root, Unit, attributes};
use std::collections::BTreeMap;

struct Export<'a> {
    unit: usize,
    name: &'a str,
    renamed: String,
    /// The `#[cfg]` attributes that were left for the judge.
    conditions: String,
}

pub struct Macros<'a> {
    units: &'a [Unit<'a>],
    exports: Vec<Export<'a>>,
    /// The macros that the solution defines.
    solutions: Vec<&'a str>,
}

impl<'a> Macros<'a> {
    pub fn find(units: &'a [Unit<'a>], lexed: &[Vec<Token<'a>>]) -> Self {
        let mut exports = Vec::new();
        for (unit, tokens) in lexed.iter().enumerate().skip(1) {
            walk(tokens, &mut |list, index| {
                if let Some(name) =
                    definition(list, index).filter(|_| export_attribute(list, index).is_some())
                {
                    let renamed = unused_name(
                        &format!("{}_{name}", units[unit].krate.name),
                        &units[0].source,
                    );
                    let cfgs = attributes_named(list, index, "cfg");
                    exports.push(Export {
                        unit,
                        name,
                        renamed,
                        conditions: cfgs.map(|t| t.text).collect(),
                    });
                }
            });
        }
        Self { units, exports, solutions: defined_in(&lexed[0]) }
    }

    /// The imports that give a crate's macros their old names.
    pub fn aliases(&self, unit: usize) -> String {
        self.of(unit)
            .map(|e| format!("{}pub use crate::{} as {};\n", e.conditions, e.renamed, e.name))
            .collect()
    }

    /// Renames a crate's definitions, and the calls that relied on a macro being in scope everywhere.
    pub fn rename(&self, unit: usize, tokens: &[Token], home: &str) -> Vec<Edit> {
        let own: BTreeMap<&str, &str> =
            self.of(unit).map(|export| (export.name, &*export.renamed)).collect();
        let mut in_scope = self.macro_use(tokens, home);
        in_scope.extend(own.iter().map(|(&name, renamed)| (name, format!("crate::{renamed}"))));

        let mut edits = Vec::new();
        walk(tokens, &mut |list, index| {
            let Some(name) = definition(list, index) else { return };
            match (export_attribute(list, index), own.get(name)) {
                (Some(attribute), Some(&renamed)) => {
                    // This also drops `local_inner_macros`, whose work is done below.
                    edits.push(Edit::replace(attribute.range(), "#[macro_export]"));
                    edits.push(Edit::replace(list[index + 2].range(), renamed));
                }
                _ => _ = in_scope.remove(name),
            }
        });
        walk(tokens, &mut |list, index| {
            let (token, before) = (&list[index], text_before(list, index));
            let is_call = is_macro_call(list, index);
            match (own.get(token.text), in_scope.get(token.text)) {
                (Some(renamed), _)
                    if is_call && before == "::" && text_before(list, index - 1) == "$crate" =>
                {
                    edits.push(Edit::replace(
                        range_of(&list[index - 2..=index]),
                        format!("$crate::{renamed}"),
                    ));
                }
                (_, Some(path)) if is_call && before != "::" => {
                    edits.push(Edit::replace(token.range(), path))
                }
                (_, Some(path)) if before == "use" && text_at(list, index + 1) == ";" => {
                    edits.push(Edit::replace(token.range(), format!("{path} as {}", token.text)));
                }
                _ => {}
            }
        });
        edits
    }

    /// The solution's macros stay in scope below it, so a library calls its namesakes by their paths.
    pub fn shield(&self, unit: usize, tokens: &[Token], home: &str) -> Vec<Edit> {
        let (mut edits, mut exported) = (Vec::new(), 0..0);
        if unit == 0 || self.solutions.is_empty() {
            return edits;
        }
        let own = defined_in(tokens);
        walk(tokens, &mut |list, index| {
            let Token { text: name, start, .. } = list[index];
            // What an exported macro calls is looked up in its caller, under cargo too.
            if definition(list, index).is_some() && export_attribute(list, index).is_some() {
                exported = list.get(index + 3).map_or(0..0, Token::range);
            }
            let is_bare_call = is_macro_call(list, index) && text_before(list, index) != "::";
            let is_hidden = || self.solutions.contains(&name) && !own.contains(&name);
            if is_bare_call && is_hidden() && !exported.contains(&start) {
                let uses = |export: &&Export| {
                    self.units[unit].uses.contains(&&*self.units[export.unit].krate.name)
                };
                let path = match self.exports.iter().filter(uses).find(|export| export.name == name)
                {
                    Some(export) => {
                        format!("crate::{home}::{}::{name}", self.units[export.unit].krate.name)
                    }
                    None => format!("::std::{name}"),
                };
                edits.push(Edit::replace(list[index].range(), path));
            }
        });
        edits
    }

    /// The macros that `#[macro_use] extern crate` brings in, with their paths.
    fn macro_use(&self, tokens: &[Token], home: &str) -> BTreeMap<&'a str, String> {
        let has_stand_ins = self.units.iter().any(|unit| matches!(unit.krate.root, Root::StandIn));
        let mut paths = BTreeMap::new();
        for index in 0..tokens.len() {
            let Some((_, krate, _)) = extern_crate(tokens, index) else { continue };
            let Some(unit) = self.units.iter().position(|unit| unit.krate.name == krate) else {
                continue;
            };
            if attributes_named(tokens, index, "macro_use").next().is_some() {
                let stand_ins =
                    attributes::NAMES.into_iter().filter(|_| has_stand_ins && krate == "proconio");
                let names = self.of(unit).map(|export| export.name).chain(stand_ins);
                paths.extend(names.map(|name| (name, format!("crate::{home}::{krate}::{name}"))));
            }
        }
        paths
    }

    fn of(&self, unit: usize) -> impl Iterator<Item = &Export<'a>> {
        self.exports.iter().filter(move |export| export.unit == unit)
    }
}

fn definition<'a>(tokens: &[Token<'a>], index: usize) -> Option<&'a str> {
    (tokens[index].text == "macro_rules").then(|| text_at(tokens, index + 2))
}

fn defined_in<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let mut names = Vec::new();
    walk(tokens, &mut |list, index| names.extend(definition(list, index)));
    names
}

fn export_attribute<'t, 'a>(tokens: &'t [Token<'a>], keyword: usize) -> Option<&'t Token<'a>> {
    attributes_named(tokens, keyword, "macro_export").next()
}
