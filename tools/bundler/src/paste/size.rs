//! Holds the bundle to the judge's size limit.

use crate::Bundle;
use crate::rustc::FILE_NAME;
use anyhow::{Result, bail};
use std::cmp::Reverse;
use std::path::PathBuf;

const FILES_SHOWN: usize = 6;

pub fn check(bundle: &Bundle, compiles: bool) -> Result<()> {
    let compiler = &bundle.compiler;
    let (size, limit) = (compiler.site.size_of(bundle.text()), compiler.site.size_limit);
    if size <= limit {
        return Ok(());
    }
    // rustc cannot say what is unused in code that has an error, so the error is the cause.
    if !compiles {
        compiler
            .examine(FILE_NAME, bundle.text(), compiler.edition.year(), &[])?
            .into_result(bundle)?;
    }
    let (unit, parts) = (compiler.site.size_unit(), largest_parts(bundle));
    bail!("the bundle is {size} {unit}, over the limit of {limit} ({} KB); {parts}", limit / 1024);
}

/// A crate's files are named after its adaptors, so they show which calls cost the most.
fn largest_parts(bundle: &Bundle) -> String {
    let list = |mut parts: Vec<(String, usize)>, most: usize| -> String {
        parts.sort_by_key(|&(_, size)| Reverse(size));
        parts.iter().take(most).map(|(name, size)| format!("\n{size:>9} bytes  {name}")).collect()
    };
    let files = bundle.source.bytes_by_file().into_iter().map(|(file, size)| {
        let last_three: PathBuf = file.iter().skip(file.iter().count().saturating_sub(3)).collect();
        (last_three.display().to_string(), size)
    });
    let parts = bundle.sections.iter().map(|section| (section.name.clone(), section.range.len()));
    let (parts, files) = (list(parts.collect(), usize::MAX), list(files.collect(), FILES_SHOWN));
    format!("its parts:{parts}\nthe files that it takes the most from:{files}")
}
