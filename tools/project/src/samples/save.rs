//! Keeps a case as files.

use super::{Case, Sample, with_strays};
use crate::{Problem, draft_in};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The sample that holds a case already.
pub fn find(problem: &Problem, case: &Case) -> Option<Sample> {
    with_strays(problem).ok()?.0.into_iter().find(|sample| sample.holds(case))
}

/// `PREFIX-N`, with the first `N` that no sample has.
pub fn free_name(problem: &Problem, prefix: &str) -> String {
    let exists = |stem: &str, end: &str| problem.samples.join(format!("{stem}.{end}")).exists();
    let is_free = |stem: &String| !["in", "out", "ans", "secret"].iter().any(|e| exists(stem, e));
    (1..u64::MAX).map(|n| format!("{prefix}-{n}")).find(is_free).unwrap_or_default()
}

/// Saves a case under a [free name](free_name), and returns the new files.
pub fn save(problem: &Problem, prefix: &str, case: &Case) -> Result<Vec<PathBuf>> {
    save_as(&problem.samples, &free_name(problem, prefix), case)
}

/// Saves a case under a name in any folder, and returns its files. Whenever it is killed, an input
/// never lies beside another case's answer.
pub fn save_as(folder: &Path, stem: &str, case: &Case) -> Result<Vec<PathBuf>> {
    let extension: &str = if matches!(case, Case::Secret(_)) { "secret" } else { "in" };
    let mut files: Vec<PathBuf> =
        [extension, "out"].map(|e| folder.join(format!("{stem}.{e}"))).into();
    let write = || {
        fs::create_dir_all(folder)?;
        let texts = [case.text()].into_iter().chain(case.answer());
        let drafts: Vec<_> = texts.map(|text| draft_in(folder, text)).collect::<io::Result<_>>()?;
        if files[1].exists() {
            fs::remove_file(&files[1])?;
        }
        files.truncate(drafts.len());
        for (draft, file) in drafts.into_iter().zip(&files) {
            draft.persist(file)?;
        }
        io::Result::Ok(files)
    };
    write().with_context(|| format!("cannot save the case in {}", folder.display()))
}
