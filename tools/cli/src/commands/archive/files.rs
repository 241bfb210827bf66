//! Writes and moves files so that a kill at any moment loses nothing.

use anyhow::{Context, Result, ensure};
use cf_project::name_of;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A symbolic link counts, though it may lead nowhere while it is in the archive.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Where [`replace`] first writes a file. The next run removes a draft that a kill has left.
pub fn draft_of(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned()).with_extension("toml-draft")
}

/// Writes a file whole or not at all. One that exists keeps its permissions, and a link stays a link.
pub fn replace(file: &Path, text: &str) -> Result<()> {
    let draft: PathBuf = draft_of(file);
    let write = || {
        fs::create_dir_all(file.parent().unwrap_or(file))?;
        File::create(&draft)
            .and_then(|mut new| new.write_all(text.as_bytes()).and(new.sync_all()))?;
        if let Ok(old) = file.metadata() {
            fs::set_permissions(&draft, old.permissions())?;
        }
        fs::rename(&draft, file.canonicalize().as_deref().unwrap_or(file))
    };
    let written = write().inspect_err(|_| _ = fs::remove_file(&draft));
    written.with_context(|| format!("cannot write {}", file.display()))
}

/// For another file system, it makes a hidden copy there, and hides the original once that is whole.
pub fn move_to(from: &Path, to: &Path) -> Result<()> {
    let original: PathBuf = hidden(from, "original");
    for path in [to, &original] {
        ensure!(!exists(path), "{} exists already", path.display());
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    match fs::rename(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            let copied = copy(from, &hidden(to, "copy")).and_then(|()| fs::rename(from, original));
            finish_move(from, to).and(copied.map_err(Into::into))
        }
        renamed => Ok(renamed?),
    }
}

/// Puts a whole copy in its place, and removes a partial one. It also follows a move that was killed.
pub fn finish_move(from: &Path, to: &Path) -> Result<()> {
    let (original, copy) = (hidden(from, "original"), hidden(to, "copy"));
    if exists(&original) && exists(&copy) {
        ensure!(!exists(to), "{} is in the way of {}", to.display(), copy.display());
        fs::rename(&copy, to)?;
    }
    remove(&copy)?;
    if exists(to) { remove(&original) } else { Ok(()) }
}

pub fn remove(path: &Path) -> Result<()> {
    match path.is_dir() {
        true => fs::remove_dir_all(path),
        false if exists(path) => fs::remove_file(path),
        false => Ok(()),
    }
    .with_context(|| format!("cannot remove {}", path.display()))
}

/// Cargo and the tools skip a name that starts with a dot.
fn hidden(path: &Path, role: &str) -> PathBuf {
    path.with_file_name(format!(".{}.moved-{role}", name_of(path)))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let original: fs::Metadata = from.symlink_metadata()?;
    if original.is_symlink() {
        return crate::platform::copy_link(from, to);
    } else if original.is_dir() {
        fs::create_dir(to)?;
        let entries: Vec<fs::DirEntry> = from.read_dir()?.collect::<io::Result<_>>()?;
        return entries.iter().try_for_each(|e| copy(&e.path(), &to.join(e.file_name())));
    }
    let mut file = File::create_new(to)?;
    io::copy(&mut File::open(from)?, &mut file)?;
    // Not every file system keeps these.
    let _ = (file.set_modified(original.modified()?), file.set_permissions(original.permissions()));
    file.sync_all()
}
