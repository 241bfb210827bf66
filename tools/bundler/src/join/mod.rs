//! Makes each crate a module of `crate::bundled`, with names that still mean what they did.
//!
//! `paths` deals with the names of crates. `exports` renames exported macros, and `lookups` keeps their
//! calls. A module gets imports for what cargo put in its scope, so that most code stays as written.

mod exports;
mod lookups;
mod paths;
mod scope;

use crate::assembly::{Assembly, Place, Warning};
use crate::crates::CrateId;
use crate::names::{Calls, Resolver, Tree};
use crate::syntax::Edit;
use anyhow::Result;
use scope::{Module, Scopes};
use std::cell::LazyCell;
use std::ops::Range;

pub fn join(assembly: &mut Assembly) -> Result<()> {
    let original: &Assembly = &assembly.clone();
    let lexed = original.lex()?;
    let calls = Calls::find(original, &lexed);
    // Few programs have a name that takes these to look up.
    let tree = LazyCell::new(|| Tree::build(original, &lexed));
    let resolver = LazyCell::new(|| Resolver::new(&tree));
    let resolver = || &*resolver;
    let scopes = Scopes::new(original, &lexed, &calls, &resolver);
    for (&id, tokens) in &lexed {
        let top = Module { owner: id, body: tokens, braces: None };
        let mut changes = Edits { original, edits: Vec::new(), warnings: Vec::new() };
        exports::rename(id, &scopes, &mut changes);
        lookups::rewrite(top, &scopes, &mut changes);
        paths::rewrite(top, &scopes, &mut changes);
        assembly.edit(id, changes.edits);
        assembly.warnings.extend(changes.warnings);
    }
    assembly.is_joined = true;
    Ok(())
}

/// What joining does to one crate.
struct Edits<'a> {
    original: &'a Assembly<'a>,
    edits: Vec<Edit>,
    warnings: Vec<Warning>,
}

impl Edits<'_> {
    fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.edits.push(Edit::replace(range, text));
    }

    fn warn(&mut self, places: &[Place], text: String) {
        self.warnings.push(self.original.warning(places, text));
    }

    /// Adds an import at the end of a module.
    fn import(&mut self, module: Module, item: &str) {
        let allow =
            if module.owner == CrateId::Solution { "\n#[allow(unused_imports)]\n" } else { "" };
        let length: usize = self.original.source(module.owner).text().len();
        let end: usize = module.braces.map_or(length, |braces| braces.end() - 1);
        self.edits.push(Edit::insert(end, format!("{allow}{item}\n")));
    }
}
