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
use crate::syntax::source::Edit;
use anyhow::Result;
use scope::{Module, Scopes};
use std::cell::LazyCell;

pub fn join(assembly: &mut Assembly) -> Result<()> {
    let original: &Assembly = &assembly.clone();
    let lexed = original.lex()?;
    let calls = Calls::find(original, &lexed);
    // Few programs have a name that takes these to look up.
    let tree = LazyCell::new(|| Tree::build(original, &lexed));
    let resolver = LazyCell::new(|| Resolver::new(&tree));
    let resolver = || &*resolver;
    let scopes = Scopes::new(original, &lexed, &calls, &resolver);
    let exports = exports::find_all(original, &calls);
    for (&id, tokens) in &lexed {
        let top = Module { owner: id, body: tokens, braces: None };
        let edits: Vec<Edit> = exports::rename(id, &exports, &scopes, &calls);
        let mut changes =
            Changes { edits, end: original.source(id).text().len(), warnings: Vec::new() };
        lookups::rewrite(top, &exports, &scopes, &calls, &mut changes);
        paths::rewrite(top, &scopes, &calls, &mut changes);
        assembly.edit(id, changes.edits);
        assembly.warnings.extend(changes.warnings);
    }
    assembly.is_joined = true;
    Ok(())
}

struct Changes {
    edits: Vec<Edit>,
    /// The length of the crate's text.
    end: usize,
    warnings: Vec<Warning>,
}

impl Changes {
    /// Adds an import at the end of a module.
    fn import(&mut self, module: Module, item: &str) {
        let allow =
            if module.owner == CrateId::Solution { "\n#[allow(unused_imports)]\n" } else { "" };
        let end: usize = module.braces.map_or(self.end, |braces| braces.end() - 1);
        self.edits.push(Edit::insert(end, format!("{allow}{item}\n")));
    }
}
