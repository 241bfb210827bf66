//! Tells by content whether a built file still matches its sources.

use crate::snapshot::{Snapshot, hash};
use anyhow::Result;
use cargo_metadata::{Artifact, camino::Utf8PathBuf};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A record beside a built file, of what it was built from.
pub struct Stamp {
    pub built: PathBuf,
    /// The compiler's list of the sources, as a rule for `make`.
    pub rule: PathBuf,
    /// Where the rule's relative paths start.
    pub folder: PathBuf,
    /// A hash of all else that went into the build.
    pub recipe: u64,
}

impl Stamp {
    pub fn of_artifact(artifact: &Artifact, root: &Path) -> Option<Self> {
        let built: &Utf8PathBuf = artifact.executable.as_ref().or(metadata_of(artifact))?;
        let stem: &str = match artifact.executable {
            Some(_) => built.file_name()?.trim_end_matches(".exe"),
            None => built.file_stem()?.strip_prefix("lib")?,
        };
        let rule: PathBuf = built.with_file_name(format!("{stem}.d")).into();
        // Cargo takes two copies of a package for one, if they share a target folder.
        let recipe: u64 = hash(&artifact.manifest_path);
        Some(Self { built: built.into(), rule, folder: root.to_owned(), recipe })
    }

    /// It is `None` if the file is missing, or was built with no stamp.
    pub fn is_fresh(&self) -> Option<bool> {
        let ((built_at, recipe), is_fresh) = Snapshot::kept::<(SystemTime, u64)>(&self.path())?;
        (built_at == self.built_at()?).then_some(is_fresh && recipe == self.recipe)
    }

    pub fn record(&self, sources: Snapshot) -> Result<()> {
        self.built_at().map_or(Ok(()), |time| sources.keep((time, self.recipe), &self.path()))
    }

    /// The files that the compiler read.
    pub fn sources(&self) -> Vec<PathBuf> {
        sources_in(&self.rule, &self.folder)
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
