//! Stage 5: drops the library code that the solution cannot reach.
//!
//! `tree` lists what could be dropped, `mentions` what each part names, and `resolve` what a name
//! means. `reach` grows the live set from the solution until it is stable, and `cut` keeps that set.
//! Types are unknown here, so a method lives when its owner does and a call could mean it.

mod cut;
mod generated;
mod mentions;
mod reach;
mod refuse;
mod resolve;
mod rules;
mod tree;

use crate::reroot::Layout;
use crate::source::Origin;
use crate::{Unit, lexer};
use anyhow::Result;

/// The solution, and the live part of each library that it uses. `unused` holds the places of methods
/// that the solution is known not to call, whatever their names suggest.
pub fn prune<'a>(units: &[Unit<'a>], layout: &Layout, unused: &[Origin]) -> Result<Vec<Unit<'a>>> {
    let sources = units.iter().map(|unit| &unit.source).chain([&layout.glue]);
    let lexed = sources.map(lexer::lex).collect::<Result<Vec<_>>>()?;
    let tree = tree::Tree::build(units, &layout.home, &lexed);
    let resolver = resolve::Resolver::new(&tree);
    refuse::unknown_crates(&resolver, &lexed[0], &units[0].source)?;
    let live = reach::reach(&resolver, units, unused);
    refuse::reached_crates(units, |unit| live[tree.roots[unit]])?;

    let libraries = units.iter().zip(&tree.roots).skip(1).filter(|&(_, &root)| live[root]);
    let kept = libraries.map(|(unit, &root)| Unit {
        krate: unit.krate,
        source: cut::cut(&tree, &live, root, &unit.source),
        uses: unit.uses.clone(),
    });
    Ok(std::iter::once(units[0].clone()).chain(kept).collect())
}
