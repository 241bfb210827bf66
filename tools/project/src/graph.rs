//! Cargo's graph of the dependencies. Asking for it would slow every save, so the answer is kept until
//! something that it was made from changes.

use crate::project::ask_cargo;
use crate::snapshot::hash;
use crate::{Project, Snapshot, write_whole};
use anyhow::Result;
use cargo_metadata::Metadata;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What cargo looks for in a package's folder, or in one above it.
const SOURCES: [&str; 6] =
    ["Cargo.toml", "Cargo.lock", "build.rs", "config.toml", ".cargo/config.toml", ".cargo/config"];

#[derive(Serialize, Deserialize)]
struct Kept {
    /// A hash of the root package, with its place and its targets.
    package: u64,
    sources: Snapshot,
    json: String,
}

impl Project {
    /// Without a platform, cargo would download the dependencies of every other one.
    pub fn graph(&self, platform: &str) -> Result<Metadata> {
        let file: PathBuf = self.work_folder().join(format!("graph-{platform}.json"));
        let package: u64 = hash(&self.package);
        if let Ok(kept) = serde_json::from_slice::<Kept>(&std::fs::read(&file).unwrap_or_default())
            && kept.package == package
            && !kept.sources.has_changed()
        {
            return Ok(serde_json::from_str(&kept.json)?);
        }
        let ((graph, json), sources) = Snapshot::around(vec![self.manifest()], |_| {
            let json: String = ask_cargo(&self.root, &format!("--filter-platform={platform}"))?;
            let graph: Metadata = serde_json::from_str(&json)?;
            let sources: Vec<PathBuf> = sources_of(&graph);
            Ok(((graph, json), sources))
        })?;
        // Without the file, the next paste only takes longer.
        let _ = write_whole(&file, serde_json::to_vec(&Kept { package, sources, json })?);
        Ok(graph)
    }
}

fn sources_of(graph: &Metadata) -> Vec<PathBuf> {
    let manifests = graph.packages.iter().map(|package| package.manifest_path.as_std_path());
    let folders: BTreeSet<&Path> = manifests.flat_map(|file| file.ancestors().skip(1)).collect();
    folders.iter().flat_map(|folder| SOURCES.map(|name| folder.join(name))).collect()
}
