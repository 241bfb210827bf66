//! Writes a bundle to its file, whole or not at all.

use anyhow::{Context, Result, ensure};
use cf_project::{Project, Snapshot, text};
use std::path::Path;

type Finish<'a> = Box<dyn FnOnce() -> std::io::Result<()> + 'a>;

/// No judge takes a source of this size, so a larger file is no paste.
const LARGEST_PASTE_BYTES: u64 = 16 << 20;

/// Fails if writing a file would destroy some of the user's work.
pub fn check_is_free(project: &Project, path: &Path) -> Result<()> {
    let Some(file) = path.canonicalize().ok().filter(|file| file.is_file()) else { return Ok(()) };
    let folders = ["src", "samples", "tests", "templates"].map(|name| project.root.join(name));
    let read: Snapshot = project.files_read();
    let is_work = |path: &Path| {
        let mut known = folders.iter().chain(read.files());
        known.any(|known| same_file::is_same_file(known, path).unwrap_or(false))
    };
    let refusal = |what: &str| format!("{} is {what}; -o will not overwrite it", path.display());
    ensure!(!file.ancestors().any(is_work), refusal("a source file or sample"));
    let is_ours = |text: String| text.trim().is_empty() || cf_bundler::is_paste(&text);
    let is_small: bool = file.metadata()?.len() <= LARGEST_PASTE_BYTES;
    ensure!(is_small && text::read(&file).is_ok_and(is_ours), refusal("not an earlier paste"));
    Ok(())
}

/// Writes the text beside its target, and returns the step that swaps it in.
pub fn prepare<'a>(path: &'a Path, text: &'a str) -> Result<Finish<'a>> {
    ensure!(!path.is_dir(), "it is a folder");
    if path.exists() && !path.is_file() {
        // A device or pipe must be written to, not replaced.
        return Ok(Box::new(move || std::fs::write(path, text)));
    }
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder =
        target.parent().filter(|folder| folder.is_dir()).context("its folder does not exist")?;
    let file = cf_project::draft_in(folder, text)?;
    Ok(Box::new(move || file.persist(target).map(drop).map_err(|failed| failed.error)))
}
