//! Exported macros. `#[macro_export]` puts a macro at the top of the paste, among the solution's own
//! names, so each is renamed there.

use super::scope::Scopes;
use crate::assembly::Assembly;
use crate::crates::CrateId;
use crate::names::calls::Calls;
use crate::syntax::source::Edit;
use crate::syntax::tokens::{Token, find, is_macro_call, text_before, walk};
use std::collections::{BTreeMap, HashSet};

pub struct Export {
    pub renamed: String,
    /// Its old name as written, with any `r#`.
    pub written: String,
    /// The `#[cfg]` attributes of each of its definitions.
    pub conditions: Vec<String>,
}

pub type Exports<'a> = BTreeMap<(CrateId, &'a str), Export>;

pub fn find_all<'a>(assembly: &Assembly, calls: &Calls<'a>) -> Exports<'a> {
    let (mut exports, mut taken) = (Exports::new(), HashSet::new());
    for found in calls.macros.iter().filter(|found| found.owner != CrateId::Solution) {
        let (id, definition, name) = (found.owner, &found.definition, found.definition.name.name());
        if definition.export.is_none() || definition.is_generated {
            continue;
        }
        let export = exports.entry((id, name)).or_insert_with(|| {
            let mut renamed = format!("{}_{name}", assembly.krate(id).name);
            while assembly.source(CrateId::Solution).has_word(&renamed)
                || !taken.insert(renamed.clone())
            {
                renamed.push('_');
            }
            Export { renamed, written: definition.name.text.to_owned(), conditions: Vec::new() }
        });
        export.conditions.push(definition.conditions.iter().map(|cfg| cfg.text).collect());
    }
    exports
}

pub fn rename(id: CrateId, exports: &Exports, scopes: &Scopes, calls: &Calls) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    for found in calls.macros.iter().filter(|m| m.owner == id && id != CrateId::Solution) {
        let (name, body) = (found.definition.name, found.definition.body);
        let mut is_local: bool = false;
        match (found.definition.export, exports.get(&(id, name.name()))) {
            (None, _) => {}
            (Some(attribute), Some(export)) if !found.definition.is_generated => {
                is_local = found.definition.has_local_helpers();
                edits.push(Edit::replace(attribute.range(), "#[macro_export]"));
                edits.push(Edit::replace(name.range(), &export.renamed));
            }
            // rustc refuses the path of an exported macro that another one wrote.
            (Some(attribute), _) => {
                edits.push(Edit::replace(attribute.range(), ""));
                edits.push(Edit::insert(body.end(), format!(" pub(crate) use {};", name.text)));
            }
        }
        let helpers = find(&body.children, |list, index| {
            is_local && is_macro_call(list, index) && text_before(list, index) != "::"
        });
        for helper in helpers {
            // One that the crate only passes on is at its top too.
            let path: String = match exports.get(&(id, helper.name())) {
                Some(export) => format!("$crate::{}", export.renamed),
                None => format!("${}::{}", scopes.path(id).join("::"), helper.text),
            };
            edits.push(Edit::replace(helper.range(), path));
        }
        // This path is shorter than the one through the crate's module.
        walk(&body.children, &mut |list, index| {
            if let [Token { text: "$crate", start, .. }, _, name, ..] = &list[index..]
                && let Some(export) = exports.get(&(id, name.name()))
                && is_macro_call(list, index + 2)
            {
                edits
                    .push(Edit::replace(*start..name.end(), format!("$crate::{}", export.renamed)));
            }
        });
    }
    edits
}
