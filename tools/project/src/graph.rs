//! Cargo's graph of the dependencies. Asking for it would slow every save, so the answer is kept until
//! something that it was made from changes.

use crate::project::ask_cargo;
use crate::snapshot::hash;
use crate::{Project, Snapshot};
use anyhow::Result;
use cargo_metadata::Metadata;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What cargo looks for in a package's folder, or in one above it.
const SOURCES: [&str; 6] =
    ["Cargo.toml", "Cargo.lock", "build.rs", "config.toml", ".cargo/config.toml", ".cargo/config"];

impl Project {
    /// Without a platform, cargo would download the dependencies of every other one.
    pub fn graph(&self, platform: &str) -> Result<Metadata> {
        let file: PathBuf = self.work_folder().join(format!("graph-{platform}.json"));
        // This covers where the project lies, and the targets that cargo finds by itself.
        let package: u64 = hash(&self.package);
        if let Some(((its_package, json), true)) = Snapshot::kept::<(u64, String)>(&file)
            && its_package == package
        {
            return Ok(serde_json::from_str(&json)?);
        }
        let ((graph, json), sources) = Snapshot::around(vec![self.manifest()], |_| {
            let json: String = ask_cargo(&self.root, &format!("--filter-platform={platform}"))?;
            let graph: Metadata = serde_json::from_str(&json)?;
            let sources: Vec<PathBuf> = sources_of(&graph);
            Ok(((graph, json), sources))
        })?;
        // Without the file, the next paste only takes longer.
        let _ = sources.keep((package, json), &file);
        Ok(graph)
    }
}

fn sources_of(graph: &Metadata) -> Vec<PathBuf> {
    let manifests = graph.packages.iter().map(|package| package.manifest_path.as_std_path());
    let folders: BTreeSet<&Path> = manifests.flat_map(|file| file.ancestors().skip(1)).collect();
    folders.iter().flat_map(|folder| SOURCES.map(|name| folder.join(name))).collect()
}
