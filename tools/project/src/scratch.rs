//! Temporary files, and locks. A folder that a killed command leaves under `target/` is used again.

use crate::{platform, progress};
use anyhow::{Context, Result};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub struct Scratch {
    path: PathBuf,
    _lock: File,
}

impl Scratch {
    /// Locks an empty folder in a project's [work folder](crate::Project::work_folder).
    pub fn new(work_folder: &Path) -> Result<Self> {
        let mut number: u64 = 0;
        loop {
            number += 1;
            let path: PathBuf = work_folder.join("scratch").join(number.to_string());
            let Some(lock) = try_lock(&path.with_extension("lock"))? else { continue };
            // Windows keeps the folder of a compiler that has outlived its command.
            if !path.exists() || fs::remove_dir_all(&path).is_ok() {
                empty(&path)?;
                return Ok(Self { path, _lock: lock });
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A folder inside, with nothing in it.
    pub fn fresh(&self, name: &str) -> Result<PathBuf> {
        let path: PathBuf = self.path.join(name);
        empty(&path).map(|()| path)
    }

    /// A copy of a built program, which no later build replaces.
    pub fn copy_program(&self, program: &Path, name: &str) -> Result<PathBuf> {
        let copy: PathBuf = self.fresh(name)?.join(program.file_name().unwrap_or_default());
        platform::copy_program(program, &copy)
            .with_context(|| format!("cannot copy {} to {}", program.display(), copy.display()))?;
        Ok(copy)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

/// A hidden file that holds all of `text`, to be renamed into place. Unlike `tempfile_in`'s, it has the
/// usual permissions. Its name starts with a dot, so one that a kill leaves behind is no sample.
pub fn draft_in(folder: &Path, text: impl AsRef<[u8]>) -> io::Result<NamedTempFile> {
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.as_file_mut().write_all(text.as_ref())?;
    Ok(draft)
}

/// Writes a file whole or not at all, with any missing folders.
pub fn write_whole(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    let folder: &Path = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)
        .and_then(|()| Ok(draft_in(folder, text)?.persist(path).map(drop)?))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Waits for a lock, which is held until the result is dropped.
pub fn lock(path: &Path) -> Result<File> {
    let file: File = open(path)?;
    let waiting: String = "waiting for another build of this project".to_owned();
    progress::during(progress::SHORT, waiting, |_| file.lock())
        .with_context(|| format!("cannot lock {}", path.display()))?;
    Ok(file)
}

/// Takes a lock, unless another process holds it.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    let file: File = open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(None),
        locked => locked.map(|()| Some(file)).context(format!("cannot lock {}", path.display())),
    }
}

fn open(path: &Path) -> Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| File::options().create(true).write(true).truncate(false).open(path))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn empty(folder: &Path) -> Result<()> {
    let removed = if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) };
    removed
        .and_then(|()| fs::create_dir(folder))
        .context(format!("cannot use {}", folder.display()))
}
