//! Turns a solution and the library code that it reaches into one Rust file.
//!
//! Each stage edits the original text, so the result reads as its authors wrote it, and every line
//! still knows the file that it came from:
//!
//! 1. `crates` has cargo's graph, and `read` makes one text of each crate that is named.
//! 2. `join` makes each crate a module of the bundle.
//! 3. `shrink` drops what the solution cannot reach, and has `edition` bring the rest to one edition.
//! 4. `paste` writes the file, and lists what is known to speak against submitting it.
//! 5. `check` asks compilers whether the judge would build it, and into the program that was tested.
//!
//! An `assembly` is what they pass on. They read code with `syntax` and `names`, and ask `rustc`.

mod assembly;
mod check;
mod crates;
mod edition;
mod join;
mod names;
mod options;
mod paste;
mod read;
mod rustc;
mod shrink;
mod syntax;

pub use check::Checked;
pub use crates::Crates;
pub use options::Options;
pub use paste::{Bundle, is_paste};
pub use rustc::fault::MachineFault;

use anyhow::Result;
use rustc::externs;
use shrink::{Refusal, Shrunk};
use std::path::{Path, PathBuf};

/// An error means that no paste can be made. A solution that does not compile still gives a bundle,
/// and [`Bundle::compile`] its errors.
pub fn bundle(crates: &Crates, solution: &Path, options: &Options) -> Result<Bundle> {
    options.validate(crates)?;
    let mut files: Vec<PathBuf> = Vec::new();
    let Shrunk { assembly, compiler, .. } = assemble(crates, solution, options, &mut files)?;
    paste::emit(&assembly, compiler, solution, options, files)
}

fn assemble<'a>(
    crates: &'a Crates,
    solution: &Path,
    options: &Options,
    files: &mut Vec<PathBuf>,
) -> Result<Shrunk<'a>> {
    let mut assembly = read::read(crates, solution, options, files)?;
    join::join(&mut assembly)?;
    shrink::shrink(&assembly, options).or_else(|error| {
        // With that crate built by cargo, rustc can tell whether the solution really reaches it.
        let Some(&Refusal { suspect: Some(suspect), .. }) = error.downcast_ref() else {
            return Err(error);
        };
        let mut options: Options = options.clone();
        options.exclude.push(crates.all[&suspect].name.clone());
        match assemble(crates, solution, &options, files) {
            Ok(shrunk) if !externs::named_by(&shrunk.assembly)?.contains(&suspect) => Ok(shrunk),
            // These errors are the solution's own, since it now has that crate.
            Ok(shrunk) if !shrunk.compiles => Ok(shrunk),
            Err(other) if other.is::<Refusal>() => Err(other),
            _ => Err(error),
        }
    })
}
