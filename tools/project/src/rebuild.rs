//! Makes cargo go by what files hold. By itself it goes by their times, and misses an older file that is
//! moved over a newer one.

use crate::reply::Reply;
use crate::stamp::{self, Stamp};
use crate::{Project, Scratch, Snapshot, files_named_in, toolchain};
use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Target};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

/// One try at building a target.
pub struct Attempt<'a> {
    pub project: &'a Project,
    pub before: &'a Snapshot,
    /// Whether a build that was made elsewhere counts as current.
    pub trusts_others: bool,
    /// A referee also needs the judge's crates, which cargo has built for the commands.
    pub is_referee: bool,
}

impl Attempt<'_> {
    /// Also lists the files that the build read.
    pub fn run(&self, command: impl Fn() -> Command) -> Result<(Reply, Vec<PathBuf>)> {
        let mut reply = Reply::of(&mut command())?;
        let stale: Vec<&Artifact> = self.stamp(&reply)?;
        if let Some(first) = stale.first() {
            let advice = format!("cannot rebuild {}; run `cargo clean`", first.target.src_path);
            for artifact in stale {
                self.outdate(artifact, &reply).with_context(|| advice.clone())?;
            }
            reply = Reply::of(&mut command())?;
            let is_rebuilt: bool = reply.artifacts.iter().any(|artifact| !artifact.fresh);
            ensure!(is_rebuilt || reply.complaint("").is_some(), advice);
            self.stamp(&reply)?;
        }
        let read: Vec<PathBuf> = self.files_read(&reply);
        Ok((reply, read))
    }

    /// Stamps what was built, and lists what cargo wrongly took as fresh.
    fn stamp<'r>(&self, reply: &'r Reply) -> Result<Vec<&'r Artifact>> {
        let mut stale: Vec<&Artifact> = Vec::new();
        for (artifact, stamp) in self.stamps(reply) {
            let is_own: bool = artifact.package_id == self.project.package.id;
            let is_trusted: bool = self.trusts_others || (self.is_referee && !is_own);
            match stamp.is_fresh().filter(|_| artifact.fresh) {
                Some(true) => {}
                None if !artifact.fresh || is_trusted => {
                    stamp.record(self.before.as_read_since(self.sources(&stamp)))?;
                }
                _ => stale.push(artifact),
            }
        }
        Ok(stale)
    }

    /// Cargo has no command to rebuild one target, and the user's files are not ours to touch. But it
    /// rebuilds a library whose output is gone, and a program that is older than a library.
    fn outdate(&self, artifact: &Artifact, reply: &Reply) -> io::Result<()> {
        let metadata_of = |library: &Artifact| {
            library.filenames.iter().find(|file| file.extension() == Some("rmeta")).cloned()
        };
        if let Some(metadata) = metadata_of(artifact) {
            return fs::remove_file(metadata);
        }
        let libraries = reply.artifacts.iter().filter(|other| metadata_of(other).is_some());
        let nearest = libraries.max_by_key(|library| library.package_id == artifact.package_id);
        let metadata = nearest.and_then(metadata_of).ok_or(io::ErrorKind::NotFound)?;
        let archive: File = File::options().write(true).open(metadata.with_extension("rlib"))?;
        archive.set_modified(SystemTime::now())
    }

    /// The user's own crates in a reply.
    fn stamps<'r>(&self, reply: &'r Reply) -> Vec<(&'r Artifact, Stamp)> {
        let stamped =
            |artifact| Some((artifact, Stamp::of_artifact(artifact, &self.project.root)?));
        reply.artifacts.iter().filter(|artifact| is_by_path(artifact)).filter_map(stamped).collect()
    }

    /// What a build script writes follows from other inputs.
    fn sources(&self, stamp: &Stamp) -> Vec<PathBuf> {
        let target: PathBuf = self.project.target_folder();
        stamp.sources().into_iter().filter(|file| !file.starts_with(&target)).collect()
    }

    fn files_read(&self, reply: &Reply) -> Vec<PathBuf> {
        let root: &Path = &self.project.root;
        let settings = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"];
        let mut files: Vec<PathBuf> = settings.map(|name| root.join(name)).into();
        for artifact in reply.artifacts.iter().filter(|artifact| is_by_path(artifact)) {
            // A package may take its settings from a workspace above it.
            let folders = artifact.manifest_path.as_std_path().ancestors().skip(1);
            let folders = folders.take_while(|folder| folder != &root);
            files.extend(folders.map(|folder| folder.join("Cargo.toml")).filter(|f| f.is_file()));
        }
        files.extend(self.stamps(reply).iter().flat_map(|(_, stamp)| self.sources(stamp)));
        if let Some(complaint) = reply.complaint("") {
            files.extend(self.before.files().cloned());
            files.extend(files_named_in(&complaint, root));
            files.extend(reply.failed_targets().iter().flat_map(|target| self.ask_rustc(target)));
        }
        files
    }

    /// Cargo does not list the sources of a target that failed. rustc lists them in spite of any errors.
    fn ask_rustc(&self, target: &Target) -> Vec<PathBuf> {
        let Ok(scratch) = Scratch::new(&self.project.work_folder()) else { return Vec::new() };
        let mut rustc: Command = toolchain::rustc(scratch.path());
        rustc.args(["--edition", target.edition.as_str(), "--cfg=feature=\"local\""]);
        rustc.args(["--crate-name=failed", "--emit=dep-info", "--out-dir"]).arg(scratch.path());
        let _ = toolchain::output(rustc.arg(&target.src_path));
        stamp::sources_in(&scratch.path().join("failed.d"), &self.project.root)
    }
}

fn is_by_path(artifact: &Artifact) -> bool {
    artifact.package_id.repr.starts_with("path+")
}
