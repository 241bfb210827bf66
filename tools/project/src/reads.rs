//! Which files a problem is built and judged from. Each build leaves a note of what it read.

use crate::inputs::{Before, Content, Inputs, hash};
use crate::{Config, Problem, Project, samples};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// When a build ended, and what it read.
type Note = (SystemTime, Inputs);

impl Problem {
    /// The samples folder, and the files that judging reads from it. Some may not exist yet.
    pub fn sample_files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = vec![self.samples.clone(), self.samples.join(Config::FILE)];
        files.extend(samples::entries(&self.samples));
        for program in self.programs() {
            // No compiler lists the modules that a script imports.
            if is_script(&program) {
                let beside = program.with_file_name("").read_dir().into_iter().flatten().flatten();
                files.extend(beside.map(|entry| entry.path()).filter(|file| is_script(file)));
            }
            files.push(program);
        }
        files.retain(|file| file.to_str().is_some());
        files
    }

    fn programs(&self) -> Vec<PathBuf> {
        let config: Config = Config::read(&self.samples).unwrap_or_default();
        config.programs().map(|path| self.samples.join(path)).collect()
    }

    /// Each file that a build starts from.
    fn roots(&self) -> impl Iterator<Item = PathBuf> {
        self.source.clone().into_iter().chain([self.referee.clone()]).chain(self.programs())
    }
}

impl Project {
    /// The files that a problem is known to need, as they are now.
    pub fn before_judging(&self, problem: &Problem) -> Before {
        let sources = problem.roots().flat_map(|root| self.expected_sources(&root));
        Before::take(sources.chain(problem.sample_files()))
    }

    /// What the builds of a problem's programs have read since [`Self::before_judging`].
    pub fn read_since(&self, before: &Before, problem: &Problem) -> Inputs {
        let expected: Inputs = before.inputs();
        let mut read = Inputs::default();
        for (time, inputs) in problem.roots().filter_map(|root| self.note(&root)) {
            if time >= before.time {
                read.merge(before.after(inputs.files().filter(|f| !expected.has(f)).cloned()));
                read.merge(inputs);
            }
        }
        read
    }

    /// What the last build of the project's library read.
    pub fn library_inputs(&self) -> Inputs {
        self.note(&self.manifest()).unwrap_or((SystemTime::UNIX_EPOCH, Inputs::default())).1
    }

    pub(crate) fn manifest(&self) -> PathBuf {
        self.root.join("Cargo.toml")
    }

    pub(crate) fn expected_sources(&self, root: &Path) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = vec![root.to_owned(), self.manifest()];
        files.extend(self.library_inputs().files().cloned());
        files.extend(self.note(root).iter().flat_map(|(_, inputs)| inputs.files().cloned()));
        files
    }

    pub(crate) fn write_note(&self, root: &Path, inputs: Inputs) -> Result<()> {
        let (path, note): (PathBuf, Note) = (self.note_path(root), (SystemTime::now(), inputs));
        fs::write(&path, serde_json::to_vec(&note)?)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn note(&self, root: &Path) -> Option<Note> {
        serde_json::from_slice(&fs::read(self.note_path(root)).ok()?).ok()
    }

    fn note_path(&self, root: &Path) -> PathBuf {
        self.work_folder().join(format!("{:x}.inputs", hash(root)))
    }
}

impl Inputs {
    /// The files that an error names, whether or not they exist. Work that fails lists no others, and a
    /// save of one of these may mend it.
    pub fn named_in(error: &str, folder: &Path) -> Self {
        let mut names: Vec<&str> = Vec::new();
        for line in error.lines() {
            names.extend(line.split(['`', '"']).skip(1).step_by(2));
            let place: &str = line.trim_start_matches([' ', '-', '>', ':']);
            let has_line_number = |&(at, _): &(usize, &str)| {
                place[at + 1..].starts_with(|c: char| c.is_ascii_digit())
            };
            names
                .extend(place.match_indices(':').find(has_line_number).map(|(at, _)| &place[..at]));
        }
        let files = names.into_iter().map(|name| folder.join(name));
        // What a build writes changes with each try, and must not start the next one.
        let is_built = |file: &Path| {
            file.strip_prefix(folder).is_ok_and(|inside| inside.starts_with("target"))
        };
        let files = files.filter(|f| f.extension().is_some() && !f.is_dir() && !is_built(f));
        files.map(|file| (file.clone(), Content::of(&file))).collect()
    }
}

fn is_script(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"))
}
