//! New files that are removed again unless all of them could be made.

use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Changes {
    files: Vec<PathBuf>,
    /// Outer folders come before inner ones.
    folders: Vec<PathBuf>,
}

impl Changes {
    /// Creates a file and any missing folders. It never overwrites.
    pub fn create(&mut self, path: PathBuf, content: &str) -> Result<()> {
        ensure!(!path.exists(), "{} exists already", path.display());
        let context = || format!("cannot create {}", path.display());
        let missing: Vec<&Path> =
            path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder).with_context(context)?;
            self.folders.push(folder.to_owned());
        }
        let mut file = File::create_new(&path).with_context(context)?;
        self.files.push(path.clone());
        file.write_all(content.as_bytes()).with_context(context)
    }

    pub fn keep(mut self) -> Vec<PathBuf> {
        self.folders.clear();
        std::mem::take(&mut self.files)
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        self.files.iter().for_each(|file| _ = fs::remove_file(file));
        self.folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

/// Adds a paragraph to a file, in the file's own line ends. A failed write is cut off again.
pub fn append(path: &Path, paragraph: &str) -> Result<()> {
    let write = || {
        let old = fs::read_to_string(path)?;
        let added = format!("{}\n{paragraph}", if old.ends_with('\n') { "" } else { "\n" });
        let added = if old.contains("\r\n") { added.replace('\n', "\r\n") } else { added };
        let mut file = File::options().append(true).open(path)?;
        file.write_all(added.as_bytes()).inspect_err(|_| _ = file.set_len(old.len() as u64))
    };
    write().with_context(|| format!("cannot add to {}", path.display()))
}
