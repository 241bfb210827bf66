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
use crate::source::Source;
use crate::{Unit, lexer};
use anyhow::Result;

/// Replaces each library's source by its live part, or by nothing if the solution does not use it.
pub fn prune(units: &mut Vec<Unit>, layout: &Layout) -> Result<()> {
    let sources = units.iter().map(|unit| &unit.source).chain([&layout.glue]);
    let lexed = sources.map(lexer::lex).collect::<Result<Vec<_>>>()?;
    let tree = tree::Tree::build(units, &layout.home, &lexed);
    let resolver = resolve::Resolver::new(&tree);
    refuse::unknown_crates(&resolver, &lexed[0], &units[0].source)?;
    let live = reach::reach(&resolver, units);
    refuse::reached_crates(units, |unit| live[tree.roots[unit]])?;

    let kept: Vec<Option<Source>> = (1..units.len())
        .map(|unit| {
            live[tree.roots[unit]]
                .then(|| cut::cut(&tree, &live, tree.roots[unit], &units[unit].source))
        })
        .collect();
    let libraries = units.split_off(1).into_iter().zip(kept);
    units.extend(libraries.filter_map(|(unit, source)| Some(Unit { source: source?, ..unit })));
    Ok(())
}
