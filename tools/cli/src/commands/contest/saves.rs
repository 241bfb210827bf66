//! Which problems' own files were saved, whether or not they have been judged yet.

use cf_project::{Problem, Project, paths_in, samples};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file's time and size. A change of its owner or permissions is no save.
type Version = Option<(SystemTime, u64)>;

/// A folder may send no events, so each look also takes its turn at this many problems.
const SWEPT: usize = 20;

pub struct Saves {
    /// As it was when the round began. Only its `[[bin]]` entries are not looked up anew.
    project: Project,
    elsewhere: Vec<(String, PathBuf)>,
    problems: BTreeMap<String, Versions>,
    /// Where the next sweep starts.
    turn: usize,
}

#[derive(PartialEq)]
struct Versions {
    solution: Version,
    others: Vec<(PathBuf, Version)>,
}

impl Saves {
    pub fn new(project: Project) -> Self {
        let usual: PathBuf = project.root.join("src").join("bin");
        let binaries = project.package.targets.iter().filter(|target| target.is_bin());
        let elsewhere = binaries
            .map(|binary| (binary.name.clone(), PathBuf::from(&binary.src_path)))
            .filter(|(name, source)| !usual_sources(&usual, name).contains(source))
            .collect();
        let mut saves = Self { project, elsewhere, problems: BTreeMap::new(), turn: 0 };
        saves.look(&BTreeSet::new());
        saves
    }

    /// Every solution is looked at, but the rest of a problem only in its turn, or if it was `touched`.
    pub fn look(&mut self, touched: &BTreeSet<PathBuf>) -> Vec<String> {
        let suspects: BTreeSet<&str> = touched.iter().filter_map(|path| self.owner(path)).collect();
        let mut known: BTreeMap<String, Versions> = std::mem::take(&mut self.problems);
        let mut saved: Vec<String> = Vec::new();
        let solutions: BTreeMap<String, PathBuf> = self.solutions();
        let swept = self.turn..self.turn + SWEPT;
        self.turn = if swept.end < solutions.len() { swept.end } else { 0 };
        for (index, (name, source)) in solutions.into_iter().enumerate() {
            let is_suspect: bool = swept.contains(&index) || suspects.contains(&*name);
            let solution: Version = version(&source);
            // An editor may empty a file, or move it aside, before it writes it.
            if solution.is_none_or(|(_, size)| size == 0) {
                continue;
            }
            let versions: Versions = match known.remove(&name) {
                Some(old) if old.solution == solution && !is_suspect => old,
                old => {
                    let new = Versions { solution, others: self.others(&name, &source) };
                    saved.extend((old.as_ref() != Some(&new)).then(|| name.clone()));
                    new
                }
            };
            self.problems.insert(name, versions);
        }
        saved
    }

    /// Leaves out the problems that have no solution, and puts the one whose solution is newest last.
    pub fn in_order(&self, mut names: Vec<String>) -> Vec<String> {
        names.retain(|name| self.problems.contains_key(name));
        names.sort_by_key(|name| self.problems[name].solution);
        names
    }

    pub fn problem(&self, name: &str) -> Option<Problem> {
        let source: PathBuf = self.solutions().remove(name)?;
        Some(Problem { source: Some(source), ..self.project.problem_named(name) })
    }

    pub fn latest(&self) -> Option<String> {
        self.in_order(self.problems.keys().cloned().collect()).pop()
    }

    fn solutions(&self) -> BTreeMap<String, PathBuf> {
        let mut solutions: BTreeMap<String, PathBuf> = BTreeMap::new();
        for path in paths_in(&self.project.root.join("src").join("bin")) {
            let Some(file_name) = path.file_name().and_then(OsStr::to_str) else { continue };
            solutions.extend(match file_name.strip_suffix(".rs") {
                _ if file_name.starts_with('.') => None,
                Some(name) => Some((name.to_owned(), path.clone())),
                None => path.is_dir().then(|| (file_name.to_owned(), path.join("main.rs"))),
            });
        }
        for (name, source) in &self.elsewhere {
            solutions.retain(|_, other| other != source);
            solutions.insert(name.clone(), source.clone());
        }
        solutions
    }

    fn others(&self, name: &str, source: &Path) -> Vec<(PathBuf, Version)> {
        let problem: Problem = self.project.problem_named(name);
        let mut files: Vec<PathBuf> = problem.sample_files();
        // A program that lies elsewhere may serve many problems, and its save is none of theirs.
        files.retain(|file| {
            file.starts_with(&problem.samples) && !file.iter().any(|part| part == "..")
        });
        files.retain(|file| !samples::is_from_stress(file));
        files.push(problem.referee);
        if source.ends_with(Path::new(name).join("main.rs")) {
            modules(&source.with_file_name(""), &mut files);
        }
        let versions = files.into_iter().filter(|file| file.is_file());
        versions.map(|file| (file.clone(), version(&file))).collect()
    }

    fn owner<'p>(&self, path: &'p Path) -> Option<&'p str> {
        let parts = path.strip_prefix(&self.project.root).ok()?.iter();
        match parts.filter_map(|part| part.to_str()).collect::<Vec<&str>>()[..] {
            ["tests", "referees", file] => file.strip_suffix(".rs"),
            ["src", "bin", name, _, ..] | ["samples", name, ..] => Some(name),
            _ => None,
        }
    }
}

fn usual_sources(folder: &Path, name: &str) -> [PathBuf; 2] {
    [folder.join(format!("{name}.rs")), folder.join(name).join("main.rs")]
}

fn modules(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            modules(&entry.path(), files);
        } else if entry.path().extension().is_some_and(|extension| extension == "rs") {
            files.push(entry.path());
        }
    }
}

fn version(file: &Path) -> Version {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
