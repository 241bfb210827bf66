//! Tells by content whether a built file still matches its sources.

use crate::name_of;
use crate::snapshot::{Snapshot, hash};
use anyhow::Result;
use cargo_metadata::{Artifact, camino::Utf8PathBuf};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A record beside a built file, of what it was built from.
pub struct Stamp {
    pub built: PathBuf,
    /// Where the relative paths in the compiler's list of the sources start.
    pub folder: PathBuf,
    /// A hash of all else that went into the build.
    pub recipe: u64,
}

impl Stamp {
    pub fn of_artifact(artifact: &Artifact, root: &Path) -> Option<Self> {
        let built: &Utf8PathBuf = artifact.executable.as_ref().or(metadata_of(artifact))?;
        // Cargo takes two copies of a package for one, if they share a target folder.
        let recipe: u64 = hash(&artifact.manifest_path);
        Some(Self { built: built.into(), folder: root.to_owned(), recipe })
    }

    /// It is `None` if the file is missing, or was built with no stamp.
    pub fn is_fresh(&self) -> Option<bool> {
        let ((built_at, recipe), is_fresh) = Snapshot::kept::<(SystemTime, u64)>(&self.path())?;
        (built_at == self.built_at()?).then_some(is_fresh && recipe == self.recipe)
    }

    pub fn record(&self, sources: Snapshot) -> Result<()> {
        self.built_at().map_or(Ok(()), |time| sources.keep((time, self.recipe), &self.path()))
    }

    /// The files that the compiler read. It lists those of `NAME.exe` or `libNAME.rmeta` in `NAME.d`.
    pub fn sources(&self) -> Vec<PathBuf> {
        let name: String = name_of(&self.built);
        let library = name.strip_prefix("lib").and_then(|rest| rest.strip_suffix(".rmeta"));
        let stem: &str = library.unwrap_or(name.trim_end_matches(".exe"));
        sources_in(&self.built.with_file_name(format!("{stem}.d")), &self.folder)
    }

    fn path(&self) -> PathBuf {
        self.built.with_extension("stamp")
    }

    fn built_at(&self) -> Option<SystemTime> {
        self.built.metadata().ok()?.modified().ok()
    }
}

/// A library's `.rmeta` file.
pub fn metadata_of(artifact: &Artifact) -> Option<&Utf8PathBuf> {
    artifact.filenames.iter().find(|file| file.extension() == Some("rmeta"))
}

/// The files that a compiler's rule for `make` lists.
pub fn sources_in(rule: &Path, folder: &Path) -> Vec<PathBuf> {
    let rule: String = fs::read_to_string(rule).unwrap_or_default();
    let rule: String = rule.replace("\r\n", "\n").replace("\\\n", " ").replace("\\ ", "\0");
    let first_line: &str = rule.lines().next().unwrap_or_default();
    let (_, names) = first_line.split_once(": ").unwrap_or_default();
    let find = |name: &str| {
        let name: String = name.replace('\0', " ");
        let file: PathBuf = folder.join(&name);
        // C compilers escape two more characters than Rust's does.
        let unescaped = || folder.join(name.replace("\\#", "#").replace("$$", "$"));
        if file.exists() { file } else { unescaped() }
    };
    names.split(' ').filter(|name| !name.is_empty()).map(find).collect()
}
