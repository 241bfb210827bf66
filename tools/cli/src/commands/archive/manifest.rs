//! Cuts entries out of `Cargo.toml`, and puts them back. No other byte of it changes.

use super::files;
use crate::scaffold;
use anyhow::{Context, Result, ensure};
use cf_project::text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// By their [`key`].
pub type Entries = BTreeMap<String, Entry>;

/// A target's lines, from its header to its last value, with the blank line above them if there is one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    offset: usize,
    text: String,
}

impl Entry {
    pub fn paragraph(&self) -> String {
        text::with_lf(self.text.trim()) + "\n"
    }
}

pub fn key(kind: &str, name: &str) -> String {
    format!("[[{kind}]] {name}")
}

pub fn read(root: &Path) -> Result<String> {
    std::fs::read_to_string(root.join("Cargo.toml")).context("cannot read Cargo.toml")
}

pub fn write(root: &Path, text: &str) -> Result<()> {
    if read(root)? == text { Ok(()) } else { files::replace(&root.join("Cargo.toml"), text) }
}

pub fn entries(manifest: &str) -> Result<Entries> {
    let document = DeTable::parse(manifest).context("cannot read Cargo.toml")?;
    let mut entries = Entries::new();
    for kind in ["bin", "example"] {
        let tables = document.get_ref().get(kind).and_then(|value| value.get_ref().as_array());
        for table in tables.into_iter().flatten() {
            let name = table.get_ref().get("name").and_then(|name| name.get_ref().as_str());
            entries.insert(key(kind, name.unwrap_or_default()), entry_of(manifest, table));
        }
    }
    Ok(entries)
}

pub fn without<'a>(root: &Path, keys: impl Iterator<Item = &'a String>) -> Result<String> {
    let mut manifest: String = read(root)?;
    for key in keys {
        if let Some(Entry { offset, text }) = entries(&manifest)?.remove(key) {
            manifest.replace_range(offset..offset + text.len(), "");
        }
    }
    Ok(manifest)
}

/// An entry returns to its old place if that still lies between two tables, and else goes to the end.
pub fn with(root: &Path, mut returning: Vec<(&String, &Entry)>) -> Result<String> {
    let mut manifest: String = read(root)?;
    returning.sort_by_key(|(_, entry)| entry.offset);
    for (key, entry) in returning {
        if let Some(present) = entries(&manifest)?.get(key) {
            ensure!(present.paragraph() == entry.paragraph(), "Cargo.toml has another {key}");
            continue;
        }
        let in_place: Option<String> = (manifest.split_at_checked(entry.offset))
            .map(|(before, after)| format!("{before}{}{after}", entry.text))
            .filter(|new| entries(new).is_ok_and(|read_back| read_back.get(key) == Some(entry)));
        match in_place {
            Some(new) => manifest = new,
            None => manifest += &scaffold::paragraph_after(&manifest, &entry.paragraph()),
        }
    }
    entries(&manifest)?;
    Ok(manifest)
}

fn entry_of(manifest: &str, table: &Spanned<DeValue>) -> Entry {
    let line_start = |at: usize| manifest[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let header: usize = line_start(table.span().start);
    let above: usize = line_start(header.saturating_sub(1));
    let start: usize = if manifest[above..header].trim().is_empty() { above } else { header };

    let values = table.get_ref().as_table().into_iter().flat_map(|table| table.values());
    let last: usize = values.map(|value| value.span().end).fold(table.span().end, usize::max);
    let end: usize = manifest[last..].find('\n').map_or(manifest.len(), |rest| last + rest + 1);
    Entry { offset: start, text: manifest[start..end].to_owned() }
}
