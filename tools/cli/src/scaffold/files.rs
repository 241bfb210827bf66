//! New files that are removed again unless all of them could be made.

use anyhow::{Context, Result, bail};
use cf_project::draft_in;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Creates files in their order, with any missing folders, and then takes a last step.
pub fn create_all(
    files: &[(PathBuf, String)],
    last_step: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let mut latest_first: Vec<&Path> = Vec::new();
    let created =
        files.iter().try_for_each(|(path, content)| create(path, content, &mut latest_first));
    created.and_then(|()| last_step()).inspect_err(|_| {
        latest_first
            .iter()
            .for_each(|new| _ = fs::remove_file(new).or_else(|_| fs::remove_dir(new)));
    })
}

/// Creates a file whole or not at all. It never overwrites, and is content with the very same file from
/// an earlier try or from a second listener.
fn create<'a>(path: &'a Path, content: &str, created: &mut Vec<&'a Path>) -> Result<()> {
    let context = || format!("cannot create {}", path.display());
    let folder: &Path = path.parent().with_context(context)?;
    created.splice(0..0, folder.ancestors().take_while(|folder| !folder.exists()));
    let draft = fs::create_dir_all(folder).and_then(|()| draft_in(folder, content));
    match draft.with_context(context)?.persist_noclobber(path) {
        Ok(_) => created.insert(0, path),
        Err(_) if fs::read(path).is_ok_and(|old| old == content.as_bytes()) => {}
        Err(_) if path.exists() => bail!("{} exists already", path.display()),
        Err(failure) => return Err(failure.error).with_context(context),
    }
    Ok(())
}

/// Adds a paragraph to a file. A failed write is cut off again.
pub fn append(path: &Path, paragraph: &str) -> Result<()> {
    let write = || {
        let old = fs::read_to_string(path)?;
        let added: String = paragraph_after(&old, paragraph);
        let mut file = File::options().append(true).open(path)?;
        // Windows does not let a file that is open for appending be cut.
        let undo = || File::options().write(true).open(path)?.set_len(old.len() as u64);
        file.write_all(added.as_bytes()).inspect_err(|_| _ = undo())
    };
    write().with_context(|| format!("cannot add to {}", path.display()))
}

/// What to add to a text to give it one more paragraph, in its own line ends.
pub fn paragraph_after(old: &str, paragraph: &str) -> String {
    let added: String = format!("{}\n{paragraph}", if old.ends_with('\n') { "" } else { "\n" });
    if old.contains("\r\n") { added.replace('\n', "\r\n") } else { added }
}
