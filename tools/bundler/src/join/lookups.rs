//! Gives a renamed macro its old name back, by an import: at the top of its crate, and in each module
//! where a call found it by the order of the text or through `#[macro_use]`.

use super::Edits;
use super::exports::Export;
use super::scope::{Module, Scopes};
use crate::assembly::Place;
use crate::crates::CrateId;
use crate::names::{Call, Namespace, standard, words};
use crate::read;
use crate::syntax::tokens::{Token, attributes_named, find, is_macro_body, is_macro_call, text_at};
use crate::syntax::{imports, macros};
use std::collections::{BTreeMap, BTreeSet, HashSet};

pub fn rewrite<'a>(top: Module<'a>, scopes: &Scopes<'a>, changes: &mut Edits<'a>) {
    let macro_uses = (0..top.body.len()).filter_map(|i| MacroUse::at(top, i, scopes)).collect();
    let mut visitor = Visitor { owner: top.owner, scopes, macro_uses, in_scope: vec![], changes };
    for &(_, name) in scopes.exports.keys().filter(|(owner, _)| *owner == top.owner) {
        visitor.import(top, "pub use", name, Found::InText { hides_another: false });
    }
    visitor.module(top);
}

struct Visitor<'w, 'a> {
    owner: CrateId,
    scopes: &'w Scopes<'a>,
    macro_uses: Vec<MacroUse<'a>>,
    /// The macros that the text has defined so far, and whether each is exported.
    in_scope: Vec<(&'a str, bool)>,
    changes: &'w mut Edits<'a>,
}

/// A `#[macro_use] extern crate`.
struct MacroUse<'a> {
    owner: CrateId,
    /// The names that it is limited to, if any.
    listed: Vec<&'a str>,
    /// The macros of a crate that is refused or left to the judge, which `calls` does not know.
    unpasted: Option<HashSet<String>>,
}

impl<'a> MacroUse<'a> {
    fn at(top: Module<'a>, index: usize, scopes: &Scopes) -> Option<Self> {
        let (assembly, name) = (scopes.assembly, imports::extern_crate(top.body, index)?.1);
        let id: CrateId = *assembly.krate(top.owner).dependencies.get(name)?;
        let listed = words(attributes_named(top.body, index, "macro_use").next()?.arguments());
        let krate = assembly.krate(id);
        let is_unpasted: bool = krate.refusal().is_some() || assembly.left_to_judge.contains(&id);
        let unpasted = is_unpasted.then(|| read::macros_of(krate).unwrap_or_default());
        Some(Self { owner: id, listed, unpasted })
    }
}

/// How a name was found under cargo.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    /// In a way that works in a paste too.
    Unchanged,
    /// It is the crate's own export. Once that is renamed, a macro that it hid would be found.
    InText {
        hides_another: bool,
    },
    ByMacroUse(CrateId),
}

/// A name that is looked up at a call: the call's own, or that of a helper.
struct CallName<'a> {
    call: &'a Token<'a>,
    is_helper: bool,
    found: Found,
}

/// What a module's calls need.
#[derive(Default)]
struct Needs<'a> {
    lookups: BTreeMap<&'a str, Vec<CallName<'a>>>,
    /// The exported macros that they write. Imports take these up to the top of the crate.
    written: BTreeSet<&'a str>,
}

impl<'w, 'a> Visitor<'w, 'a> {
    fn module(&mut self, module: Module<'a>) -> BTreeSet<&'a str> {
        let mut needs = Needs::default();
        self.scan(module, module.body, &mut needs);
        needs.lookups.into_iter().for_each(|(name, lookups)| self.supply(module, name, &lookups));
        needs.written
    }

    fn scan(&mut self, module: Module<'a>, tokens: &'a [Token<'a>], needs: &mut Needs<'a>) {
        for (index, token) in tokens.iter().enumerate() {
            let (outer, two_before) = (self.in_scope.len(), index.wrapping_sub(2));
            let place: Place = (self.owner, token.start);
            if let Some(name) = macros::defined_at(tokens, index) {
                let is_exported = attributes_named(tokens, index, "macro_export").next().is_some();
                self.in_scope.push((name, is_exported && self.own(name).is_some()));
            } else if let Some(inner) = module.inner(tokens, index) {
                for name in self.module(inner) {
                    let path = format!("self::{}::{name}", tokens[index - 1].text);
                    self.changes.import(module, &format!("pub(crate) use {path};"));
                    needs.written.insert(name);
                }
                let attributes = attributes_named(tokens, two_before, "macro_use");
                let inside = inner.body.iter().filter(|t| t.is_inner_attribute());
                if !attributes.chain(inside).any(|token| token.attribute() == "macro_use") {
                    self.in_scope.truncate(outer);
                }
            } else if token.is_group() && !is_macro_body(tokens, index) {
                self.scan(module, &token.children, needs);
                self.in_scope.truncate(outer);
            } else if token.text == "use" {
                self.pass_on(tokens, index);
            } else if text_at(tokens, index + 1) == "!"
                && let Some((call, expansion)) = self.scopes.calls.made.get(&place)
            {
                if self.scopes.writes_module(expansion) {
                    self.spell_out(call);
                }
                if module.owner != CrateId::Solution && std::ptr::eq(tokens, module.body) {
                    let defined = self.scopes.calls.defined_by(place);
                    let exported = defined.into_iter().filter(|&(_, is_exported)| is_exported);
                    needs.written.extend(exported.map(|(name, _)| name));
                }
                let own = call.is_bare.then_some((token.name(), false));
                for (name, is_helper) in expansion.helpers.iter().map(|&h| (h, true)).chain(own) {
                    let lookup = CallName { call: token, is_helper, found: self.look_up(name) };
                    needs.lookups.entry(name).or_default().push(lookup);
                }
            }
        }
    }

    /// No import reaches a module that a macro writes, so the calls that may end up there get paths.
    fn spell_out(&mut self, outer: &Call<'a>) {
        let (id, calls) = (self.owner, self.scopes.calls);
        let passed = find(&outer.arguments.children, is_macro_call);
        for token in passed.into_iter().chain([outer.name]) {
            let Some((call, expansion)) = calls.made.get(&(id, token.start)) else { continue };
            let macros = calls.expanded(expansion);
            let helpers = macros.flat_map(|m| m.calls.iter().map(|helper| (m.owner, helper)));
            for (owner, inner) in helpers.chain([(id, call)]).filter(|(_, c)| c.is_bare) {
                let name: &str = inner.name.name();
                let Some(path) = self.path(name, self.look_up(name)) else { continue };
                if owner == id {
                    self.changes.replace(inner.name.range(), path);
                } else if token.start != outer.name.start {
                    self.warn_of_helper(token, name);
                }
            }
        }
    }

    /// A helper that has no namesake is the right one, or else the paste does not compile.
    fn warn_of_helper(&mut self, call: &Token, helper: &str) {
        let has_namesake = self.scopes.calls.named.get(helper).is_some_and(|all| all.len() > 1);
        if has_namesake || standard::is_macro(helper) {
            let name: &str = call.text;
            let text =
                format!("`{name}!` calls `{helper}!`, which may be another macro in the paste");
            self.changes.warn(&[(self.owner, call.start)], text);
        }
    }

    fn look_up(&self, name: &'a str) -> Found {
        match self.in_scope.iter().rfind(|(other, _)| *other == name) {
            Some((_, true)) => {
                Found::InText { hides_another: self.in_scope.contains(&(name, false)) }
            }
            None => self.macro_use(name).map_or(Found::Unchanged, Found::ByMacroUse),
            Some(_) => Found::Unchanged,
        }
    }

    /// The crate whose `#[macro_use] extern crate` brings a macro in. The last one wins.
    fn macro_use(&self, name: &'a str) -> Option<CrateId> {
        let is_known: bool = self.scopes.calls.named.contains_key(name);
        let is_refused = |id: CrateId| self.scopes.assembly.krate(id).refusal().is_some();
        let is_offered = |used: &&MacroUse| match &used.unpasted {
            None => is_known && self.scopes.offers_macro(used.owner, name),
            Some(macros) if is_known || standard::is_macro(name) || is_refused(used.owner) => {
                macros.contains(name)
            }
            // The judge's crate has the macros that no other one has, however it came by them.
            Some(_) => self.owner != CrateId::Solution,
        };
        let all = self.macro_uses.iter().rev();
        let mut listing = all.filter(|used| used.listed.is_empty() || used.listed.contains(&name));
        Some(listing.find(is_offered)?.owner)
    }

    /// Rewrites `use name;` where that passes on a macro which is renamed.
    fn pass_on(&mut self, tokens: &[Token<'a>], index: usize) {
        for import in imports::at(tokens, index) {
            if let [name] = import.segments[..]
                && !self.scopes.crates.contains_key(&(self.owner, name))
                && let Some(path) = self.path(name, self.look_up(name))
            {
                let text = format!("{path} as {}", import.rename.unwrap_or(name));
                self.changes.replace(import.start..import.end, text);
            }
        }
    }

    /// An import holds for a whole module, so it serves only if all the calls there mean one macro.
    fn supply(&mut self, module: Module<'a>, name: &'a str, lookups: &[CallName<'a>]) {
        if lookups.iter().all(|lookup| lookup.found == Found::Unchanged) {
            return;
        }
        let has_alias: bool = module.braces.is_none() && self.own(name).is_some();
        let has_import: bool = has_alias || self.scopes.has(module, name, Namespace::Macro);
        let path = self.path(name, lookups[0].found);
        let is_served: bool = if has_import {
            let namesakes = self.scopes.calls.named.get(name).into_iter().flatten();
            let mut namesakes = namesakes.map(|&index| &self.scopes.calls.macros[index]);
            has_alias || namesakes.all(|m| m.owner == module.owner && m.definition.export.is_some())
        } else {
            lookups.iter().all(|lookup| self.path(name, lookup.found) == path)
        };
        if is_served && !has_import {
            self.import(module, "use", name, lookups[0].found);
        }
        for &CallName { call, is_helper, found } in lookups {
            let needs_path: bool = match found {
                Found::Unchanged => false,
                Found::InText { hides_another } => hides_another || !is_served,
                Found::ByMacroUse(other) => {
                    // A refusal gives the line of the first path to its crate.
                    let is_refused: bool = self.scopes.assembly.krate(other).refusal().is_some();
                    !has_import && (!is_served || (is_refused && !is_helper))
                }
            };
            if needs_path && is_helper {
                self.warn_of_helper(call, name);
            } else if needs_path && let Some(path) = self.path(name, found) {
                self.changes.replace(call.range(), path);
            }
        }
    }

    fn import(&mut self, module: Module, keyword: &str, name: &'a str, found: Found) {
        let Some(path) = self.path(name, found) else { return };
        let (Found::InText { .. }, Some(export)) = (found, self.own(name)) else {
            return self.changes.import(module, &format!("{keyword} {path};"));
        };
        for conditions in &export.conditions {
            let import: String = format!("{conditions}{keyword} {path} as {};", export.written);
            self.changes.import(module, &import);
        }
    }

    fn path(&self, name: &'a str, found: Found) -> Option<String> {
        match found {
            Found::Unchanged => None,
            Found::InText { .. } => Some(format!("crate::{}", self.own(name)?.renamed)),
            Found::ByMacroUse(other) => Some(format!("{}::{name}", self.scopes.path(other))),
        }
    }

    fn own(&self, name: &'a str) -> Option<&'w Export<'a>> {
        self.scopes.exports.get(&(self.owner, name))
    }
}
