//! Exported macros. `#[macro_export]` puts a macro at the top of the paste, among the solution's own
//! names, so each is renamed there.

use super::Edits;
use super::scope::Scopes;
use crate::assembly::Assembly;
use crate::crates::CrateId;
use crate::names::Calls;
use crate::syntax::tokens::{is_macro_call, text_at, text_before, walk};
use crate::syntax::unused_name;
use std::collections::BTreeMap;

pub struct Export<'a> {
    pub renamed: String,
    /// Its old name as written, with any `r#`.
    pub written: &'a str,
    /// The `#[cfg]` attributes of each of its definitions.
    pub conditions: Vec<String>,
}

pub type Exports<'a> = BTreeMap<(CrateId, &'a str), Export<'a>>;

pub fn find_all<'a>(assembly: &Assembly, calls: &Calls<'a>) -> Exports<'a> {
    let mut exports = Exports::new();
    for found in calls.macros.iter().filter(|found| found.owner != CrateId::Solution) {
        let (id, definition, name) = (found.owner, &found.definition, found.definition.name.name());
        if definition.export.is_none() || definition.is_generated {
            continue;
        }
        let is_taken = |new: &str| {
            assembly.source(CrateId::Solution).has_word(new)
                || exports.iter().any(|(key, other)| *key != (id, name) && other.renamed == new)
        };
        let renamed = unused_name(&format!("{}_{name}", assembly.krate(id).name), is_taken);
        let new = Export { renamed, written: definition.name.text, conditions: Vec::new() };
        let export: &mut Export = exports.entry((id, name)).or_insert(new);
        export.conditions.push(definition.conditions.iter().map(|cfg| cfg.text).collect());
    }
    exports
}

pub fn rename(id: CrateId, scopes: &Scopes, changes: &mut Edits) {
    for found in scopes.calls.macros.iter().filter(|m| m.owner == id && id != CrateId::Solution) {
        let (name, body) = (found.definition.name, found.definition.body);
        let export =
            scopes.exports.get(&(id, name.name())).filter(|_| !found.definition.is_generated);
        match (found.definition.export, export) {
            (None, _) => {}
            (Some(attribute), Some(export)) => {
                changes.replace(attribute.range(), "#[macro_export]");
                changes.replace(name.range(), &export.renamed);
            }
            // rustc refuses the path of an exported macro that another one wrote.
            (Some(attribute), None) => {
                changes.replace(attribute.range(), "");
                changes.replace(body.end()..body.end(), format!(" pub(crate) use {};", name.text));
            }
        }
        // The calls of the crate's own macros take the shortest path.
        walk(&body.children, &mut |list, index| {
            let first: usize = match text_before(list, index) {
                _ if !is_macro_call(list, index) => return,
                "::" if text_at(list, index.wrapping_sub(2)) == "$crate" => index - 2,
                "::" => return,
                _ if export.is_some() && found.definition.has_local_helpers() => index,
                _ => return,
            };
            // One that the crate only passes on is at its top too.
            let path: String = match scopes.exports.get(&(id, list[index].name())) {
                Some(export) => format!("$crate::{}", export.renamed),
                None => format!("${}::{}", scopes.path(id), list[index].text),
            };
            changes.replace(list[first].start..list[index].end(), path);
        });
    }
}
