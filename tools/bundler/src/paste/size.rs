//! Holds the bundle to the judge's size limit.

use crate::Bundle;
use anyhow::Result;
use std::cmp::Reverse;
use std::path::PathBuf;

const FILES_SHOWN: usize = 6;

pub fn objection(bundle: &Bundle) -> Result<Option<String>> {
    let site = bundle.compiler.site;
    let (size, limit) = (site.size_of(bundle.text()), site.size_limit);
    if size <= limit {
        return Ok(None);
    }
    // rustc cannot say what is unused in code that has an error, so the error is the cause.
    bundle.fail_on_errors(&bundle.type_check()?)?;
    let (unit, kb, parts) = (site.size_unit(), limit / 1024, largest_parts(bundle));
    Ok(Some(format!("the paste is {size} {unit}, over the limit of {limit} ({kb} KB)\n{parts}")))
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
