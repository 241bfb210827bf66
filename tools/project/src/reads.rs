//! Which files a problem is built and judged from.

use crate::threads::locked;
use crate::{Config, Problem, Project, Snapshot, paths_in, samples};
use anyhow::Result;
use std::path::{Path, PathBuf};

impl Problem {
    /// The samples folder, and the files that judging reads from it. Some may not exist yet.
    pub fn sample_files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = vec![self.samples.clone(), self.samples.join(Config::FILE)];
        files.extend(samples::entries(&self.samples));
        let config: Config = Config::sound_part(&self.samples);
        for program in config.programs().map(|path| self.samples.join(path)) {
            // No compiler lists the modules that a script imports.
            if is_script(&program) {
                files.extend(paths_in(&program.with_file_name("")).filter(|file| is_script(file)));
            }
            files.push(program);
        }
        files.retain(|file| file.to_str().is_some());
        files
    }
}

impl Project {
    /// All that this process has built from so far, as the builds found it.
    pub fn files_read(&self) -> Snapshot {
        locked(&self.read).clone()
    }

    /// Does some work from the file `root` on, until no file has changed under it. The work lists the
    /// files that it read, and they count among [`Self::files_read`].
    pub fn reading<T>(
        &self,
        root: &Path,
        work: impl FnMut(&Snapshot) -> Result<(T, Vec<PathBuf>)>,
    ) -> Result<T> {
        let (made, read) = Snapshot::around(vec![root.to_owned(), self.manifest()], work)?;
        self.note_read(read);
        Ok(made)
    }

    pub fn note_read(&self, read: Snapshot) {
        locked(&self.read).merge(read);
    }

    pub fn manifest(&self) -> PathBuf {
        self.root.join("Cargo.toml")
    }
}

/// The files that an error names, whether or not they exist. Work that fails lists no others, and a
/// save of one of these may mend it.
pub fn files_named_in(error: &str, folder: &Path) -> Vec<PathBuf> {
    let mut names: Vec<&str> = Vec::new();
    for line in error.lines() {
        names.extend(line.split(['`', '"']).skip(1).step_by(2));
        let place: &str = line.trim_start_matches([' ', '-', '>', ':']);
        let has_line_number =
            |&(at, _): &(usize, &str)| place[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        names.extend(place.match_indices(':').find(has_line_number).map(|(at, _)| &place[..at]));
    }
    let files = names.into_iter().map(|name| folder.join(name));
    // What a build writes changes with each try, and must not start the next one.
    let is_built = |file: &Path| file.starts_with(folder.join("target"));
    files.filter(|file| file.extension().is_some() && !file.is_dir() && !is_built(file)).collect()
}

fn is_script(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"))
}
