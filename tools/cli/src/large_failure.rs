//! A failure of `cargo stress --large`. Its case is too slow to be a sample, so the failure itself is
//! kept, and holds for as long as the files that led to it stay as they are.

use anyhow::Result;
use cf_project::{Problem, Project, Snapshot};
use std::path::PathBuf;

pub fn keep(project: &Project, problem: &Problem, reason: &str) -> Result<()> {
    let mut files: Snapshot = project.files_read();
    files.merge(Snapshot::of(problem.sample_files()));
    files.keep(reason, &path(project, problem))
}

pub fn reason(project: &Project, problem: &Problem) -> Option<String> {
    let (reason, is_fresh) = Snapshot::kept(&path(project, problem))?;
    is_fresh.then_some(reason)
}

/// The folder and the stem of the case's files, beside which the failure is kept. It is not the work
/// folder, which projects share if they have one `CARGO_TARGET_DIR`.
pub fn place(project: &Project, name: &str) -> (PathBuf, String) {
    (project.root.join("target").join("stress"), format!("{name}-large"))
}

fn path(project: &Project, problem: &Problem) -> PathBuf {
    let (folder, stem) = place(project, &problem.name);
    folder.join(format!("{stem}.failure"))
}
