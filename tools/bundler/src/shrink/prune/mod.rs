//! Drops the library code that the solution cannot reach.
//!
//! `reach` grows the live set from the solution by `rules` until it is stable, and `cut` keeps that set.
//!
//! Much code still compiles without something that it used, and then does something else. So every
//! doubt is settled by keeping: a name means all that it could mean, a method lives when a call has
//! its name, and an `impl` goes only with a type or trait that it cannot exist without.

mod cut;
mod needs;
mod reach;
mod rules;

use crate::Options;
use crate::assembly::Assembly;
use crate::crates::CrateId;
use crate::names::{resolve, tree};
use crate::shrink::probe::Unused;
use crate::syntax::lexer;
use anyhow::Result;

/// How much more is kept after a bundle failed to compile.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum PruneLevel {
    Usual,
    /// A name keeps its namesakes in every module.
    AnyNamesake,
    /// Also, only published crates are pruned.
    OwnCratesWhole,
}

/// The solution, and the live part of each library that it uses.
pub fn prune<'a>(
    assembly: &Assembly<'a>,
    level: PruneLevel,
    options: &Options,
    unused: &Unused,
) -> Result<Assembly<'a>> {
    let (lexed, glue) = (assembly.lex()?, assembly.glue.as_ref().map(lexer::lex).transpose()?);
    let tree = tree::Tree::build(assembly, &lexed, glue.as_deref().unwrap_or_default());
    let is_whole = |&part: &CrateId| {
        let krate = assembly.krate(part);
        part == CrateId::Solution
            || options.keeps(krate)
            || (level == PruneLevel::OwnCratesWhole && krate.is_users())
    };
    let whole: Vec<CrateId> = assembly.parts().filter(is_whole).collect();
    let live = reach::reach(assembly, &resolve::Resolver::new(&tree), &whole, level, unused);

    let mut pruned: Assembly = assembly.clone();
    pruned.sources.retain(|part, _| live[tree.roots[part]]);
    for (part, source) in pruned.sources.iter_mut().filter(|(part, _)| **part != CrateId::Solution)
    {
        *source = cut::cut(&tree, &live, tree.roots[part], assembly.source(*part));
    }
    Ok(pruned)
}
