//! A failure of `cargo stress --large`. Its case is too slow to be a sample, so the failure itself is
//! kept, and holds for as long as the files that led to it stay as they are.

use anyhow::Result;
use cf_project::{Problem, Project, Snapshot, write_whole};
use std::path::PathBuf;

pub fn keep(project: &Project, problem: &Problem, reason: &str) -> Result<()> {
    let mut files: Snapshot = project.files_read();
    files.merge(Snapshot::of(problem.sample_files()));
    write_whole(&path(project, problem), serde_json::to_vec(&(reason, files))?)
}

pub fn reason(project: &Project, problem: &Problem) -> Option<String> {
    let kept: Vec<u8> = std::fs::read(path(project, problem)).ok()?;
    let (reason, files): (String, Snapshot) = serde_json::from_slice(&kept).ok()?;
    (!files.has_changed()).then_some(reason)
}

fn path(project: &Project, problem: &Problem) -> PathBuf {
    project.work_folder().join("large-failures").join(&problem.name)
}
