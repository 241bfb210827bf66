//! Makes cargo go by what files hold. By itself it goes by their times, and misses an older file that is
//! moved over a newer one.

use super::{Cargo, Reply};
use crate::stamp::{self, Stamp, metadata_of};
use crate::{Scratch, Snapshot, files_named_in, toolchain};
use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Target};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

impl Cargo<'_> {
    /// Builds the target whose sources start at `root`.
    pub(super) fn build(self, arguments: &[&str], root: &Path) -> Result<Reply> {
        let _turn = self.wait_for_turn()?;
        self.project.reading(root, |before: &Snapshot| {
            let mut reply: Reply = self.run(arguments)?;
            let stale: Vec<&Artifact> = self.stamp(&reply, before)?;
            if let Some(first) = stale.first() {
                let advice = format!("cannot rebuild {}; run `cargo clean`", first.target.src_path);
                stale.iter().try_for_each(|one| outdate(one, &reply)).context(advice.clone())?;
                reply = self.run(arguments)?;
                let is_rebuilt: bool = reply.artifacts.iter().any(|artifact| !artifact.fresh);
                ensure!(is_rebuilt || reply.failure.is_some(), advice);
                self.stamp(&reply, before)?;
            }
            let read: Vec<PathBuf> = self.files_read(&reply, before);
            Ok((reply, read))
        })
    }

    /// Stamps what was built, and lists what cargo wrongly took as fresh.
    fn stamp<'r>(self, reply: &'r Reply, before: &Snapshot) -> Result<Vec<&'r Artifact>> {
        let mut stale: Vec<&Artifact> = Vec::new();
        for artifact in reply.artifacts.iter().filter(is_by_path) {
            let Some(stamp) = Stamp::of_artifact(artifact, &self.project.root) else { continue };
            // A referee also needs the judge's crates, which cargo has built for the commands.
            let is_tool = self.profile == "tools" && artifact.package_id != self.project.package.id;
            match stamp.is_fresh().filter(|_| artifact.fresh) {
                Some(true) => {}
                None if !artifact.fresh || self.trusts_others || is_tool => {
                    stamp.record(before.as_read_since(self.sources(&stamp)))?;
                }
                _ => stale.push(artifact),
            }
        }
        Ok(stale)
    }

    /// What a build script writes follows from other inputs.
    fn sources(self, stamp: &Stamp) -> Vec<PathBuf> {
        let is_written = |file: &PathBuf| file.starts_with(&self.project.target_folder);
        stamp.sources().into_iter().filter(|file| !is_written(file)).collect()
    }

    fn files_read(self, reply: &Reply, before: &Snapshot) -> Vec<PathBuf> {
        let root: &Path = &self.project.root;
        let settings = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"];
        let mut files: Vec<PathBuf> = settings.map(|name| root.join(name)).into();
        for artifact in reply.artifacts.iter().filter(is_by_path) {
            // A package may take its settings from a workspace above it.
            let folders = artifact.manifest_path.as_std_path().ancestors().skip(1);
            let folders = folders.take_while(|folder| folder != &root);
            files.extend(folders.map(|folder| folder.join("Cargo.toml")).filter(|f| f.is_file()));
            files.extend(Stamp::of_artifact(artifact, root).iter().flat_map(|s| self.sources(s)));
        }
        if let Some(failure) = &reply.failure {
            files.extend(before.files().cloned().chain(files_named_in(failure, root)));
            files.extend(reply.failed_targets().iter().flat_map(|target| self.ask_rustc(target)));
        }
        files
    }

    /// Cargo does not list the sources of a target that failed. rustc lists them in spite of any errors.
    fn ask_rustc(self, target: &Target) -> Vec<PathBuf> {
        let Ok(scratch) = Scratch::new(&self.project.work_folder()) else { return Vec::new() };
        let mut rustc: Command = toolchain::rustc(scratch.path());
        rustc.args(["--edition", target.edition.as_str(), "--cfg=feature=\"local\""]);
        rustc.args(["--crate-name=failed", "--emit=dep-info", "--out-dir"]).arg(scratch.path());
        let _ = toolchain::output(rustc.arg(&target.src_path));
        stamp::sources_in(&scratch.path().join("failed.d"), &self.project.root)
    }
}

/// Cargo has no command to rebuild one target, and the user's files are not ours to touch. But it
/// rebuilds a library whose output is gone, and a program that is older than a library.
fn outdate(artifact: &Artifact, reply: &Reply) -> io::Result<()> {
    if let Some(metadata) = metadata_of(artifact) {
        return fs::remove_file(metadata);
    }
    let libraries = reply.artifacts.iter().filter(|other| metadata_of(other).is_some());
    let nearest = libraries.max_by_key(|library| library.package_id == artifact.package_id);
    let metadata = nearest.and_then(metadata_of).ok_or(io::ErrorKind::NotFound)?;
    File::options()
        .write(true)
        .open(metadata.with_extension("rlib"))?
        .set_modified(SystemTime::now())
}

fn is_by_path(artifact: &&Artifact) -> bool {
    artifact.package_id.repr.starts_with("path+")
}
