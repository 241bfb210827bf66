//! Makes each crate a module of `crate::bundled`, with names that still mean what they did.
//!
//! `paths` deals with the names of crates. `exports` renames exported macros, and `lookups` keeps their
//! calls. A module gets imports for what cargo put in its scope, so that most code stays as written.

mod exports;
mod lookups;
mod paths;
mod scope;

use crate::assembly::{Assembly, Warning};
use crate::crates::CrateId;
use crate::names::calls::Calls;
use crate::names::resolve::Resolver;
use crate::names::tree::Tree;
use crate::syntax::source::{Edit, Source};
use anyhow::Result;
use scope::{Module, Scopes};
use std::cell::LazyCell;

pub fn join(assembly: &mut Assembly) -> Result<()> {
    let mut glue = Source::default();
    for (id, Changes { mut edits, imports, warnings }) in changes(assembly)? {
        match id {
            CrateId::Solution => glue.push_str(&imports),
            _ => edits.push(Edit::insert(assembly.source(id).text().len(), format!("\n{imports}"))),
        }
        assembly.edit(id, edits);
        assembly.warnings.extend(warnings);
    }
    assembly.glue = Some(glue);
    Ok(())
}

fn changes(assembly: &Assembly) -> Result<Vec<(CrateId, Changes)>> {
    let lexed = assembly.lex()?;
    let calls = Calls::find(assembly, &lexed);
    // Few programs have a name that takes these to look up.
    let tree = LazyCell::new(|| Tree::build(assembly, &lexed, &[]));
    let resolver = LazyCell::new(|| Resolver::new(&tree));
    let resolver = || &*resolver;
    let scopes = Scopes::new(assembly, &lexed, &calls, &resolver);
    let exports = exports::find_all(assembly, &calls);

    let mut all: Vec<(CrateId, Changes)> = Vec::new();
    for (&id, tokens) in &lexed {
        let (top, mut changes) =
            (Module { owner: id, body: tokens, braces: None }, Changes::default());
        changes.edits = exports::rename(id, &exports, &scopes, &calls);
        lookups::rewrite(top, &exports, &scopes, &calls, &mut changes);
        paths::rewrite(top, &scopes, &calls, &mut changes);
        all.push((id, changes));
    }
    Ok(all)
}

#[derive(Default)]
struct Changes {
    edits: Vec<Edit>,
    /// For the top of the crate.
    imports: String,
    warnings: Vec<Warning>,
}

impl Changes {
    /// Adds an import at the end of a module.
    fn import(&mut self, module: Module, item: &str) {
        let allow =
            if module.owner == CrateId::Solution { "#[allow(unused_imports)]\n" } else { "" };
        match module.braces {
            Some(braces) => {
                self.edits.push(Edit::insert(braces.end() - 1, format!("{allow}{item}\n")))
            }
            None => self.imports += &format!("{allow}{item}\n"),
        }
    }
}
