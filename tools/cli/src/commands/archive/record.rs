//! What belongs to one problem. It is written to the archive before anything moves, and removed last.

use super::files::{self, exists};
use super::manifest::{self, Entries};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Target;
use cf_project::{Problem, Project, text};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// Files and folders, from the project's root, with `/` on every system.
    pub paths: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Entries::is_empty")]
    pub entries: Entries,
}

pub fn owns(problem: &Problem, target: &Target) -> bool {
    (target.is_bin() && target.name == problem.name) || target.src_path == problem.referee
}

impl Record {
    pub fn read(file: &Path) -> Result<Self> {
        let parse = |text: String| {
            let record: Self = toml::from_str(&text)?;
            record.paths.iter().try_for_each(|path| portable(Path::new(path)).map(drop))?;
            anyhow::Ok(record)
        };
        parse(text::with_lf(&text::read(file)?)).with_context(|| file.display().to_string())
    }

    /// Adds what the project holds of the problem now.
    pub fn add(&mut self, project: &Project, problem: &Problem, entries: &Entries) -> Result<()> {
        let modules: PathBuf = project.root.join("src").join("bin").join(&problem.name);
        let source: Option<&Path> = problem.source.as_deref().map(|file| match file.parent() {
            Some(folder) if file.ends_with(Path::new(&problem.name).join("main.rs")) => folder,
            _ => file,
        });
        let paths = source.into_iter().chain([&*modules, &problem.samples, &problem.referee]);
        for path in paths.filter(|path| exists(path)) {
            self.paths.insert(portable(path.strip_prefix(&project.root).unwrap_or(path))?);
        }
        for target in project.package.targets.iter().filter(|target| owns(problem, target)) {
            let key: String = manifest::key(&target.kind[0].to_string(), &target.name);
            let Some(entry) = entries.get(&key) else { continue };
            let is_table: bool = entry.paragraph().starts_with("[[");
            ensure!(is_table, "Cargo.toml has {key} inline; give it a table of its own");
            self.entries.insert(key, entry.clone());
        }
        Ok(())
    }

    pub fn check_no_clash(&self, root: &Path, folder: &Path) -> Result<()> {
        for path in &self.paths {
            let is_in_both: bool = exists(&root.join(path)) && exists(&folder.join(path));
            ensure!(!is_in_both, "{path} exists both in the project and in the archive");
        }
        Ok(())
    }

    /// Moves those that have not moved yet.
    pub fn move_files(&self, from: &Path, to: &Path) -> Result<()> {
        for path in self.paths.iter().filter(|path| exists(&from.join(path))) {
            files::move_to(&from.join(path), &to.join(path))
                .with_context(|| format!("cannot move {path}"))?;
        }
        Ok(())
    }
}

fn portable(path: &Path) -> Result<String> {
    let is_inside: bool = path.components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(is_inside && path != Path::new(""), "{} is not inside the project", path.display());
    Ok(path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}
