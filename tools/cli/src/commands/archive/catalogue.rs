//! Every problem, in the project or in the archive, and which of them a name means.

use super::files;
use super::record::Record;
use crate::display::say;
use anyhow::{Result, bail};
use cf_project::text::{clip, list_some};
use cf_project::{Problem, Project, RECORD_SUFFIX, name_of};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Location {
    Project,
    /// A move, in either direction, was cut short.
    HalfWay,
    Archive,
}

#[derive(Clone)]
pub struct CatalogueItem {
    pub name: String,
    /// The contest's folder in the archive. It is laid out as the project is.
    pub folder: PathBuf,
    pub place: Location,
    /// It is empty for a problem in the project.
    pub record: Record,
}

impl CatalogueItem {
    /// The problem's own name, if it belongs to no contest.
    fn contest(&self) -> String {
        name_of(&self.folder)
    }

    pub fn record_file(&self) -> PathBuf {
        self.folder.join(format!("{}{RECORD_SUFFIX}", self.name))
    }

    /// Removes the record, and the folders that are left empty, up to the archive itself.
    pub fn remove_from_archive(&self) -> Result<()> {
        for path in &self.record.paths {
            let folders = Path::new(path).ancestors().skip(1);
            folders.for_each(|folder| _ = fs::remove_dir(self.folder.join(folder)));
        }
        files::remove(&self.record_file())?;
        // Windows would remove a link to another drive, whatever that holds.
        let folders = self.folder.ancestors().take(2).filter(|folder| !folder.is_symlink());
        folders.for_each(|folder| _ = fs::remove_dir(folder));
        Ok(())
    }
}

/// It also clears up after a run that was killed.
pub fn read(project: &Project) -> Result<Vec<CatalogueItem>> {
    let root: &Path = &project.root;
    files::remove(&files::draft_of(&project.manifest()))?;
    let mut items: Vec<CatalogueItem> = Vec::new();
    for file in project.files_in_archive() {
        let folder: PathBuf = file.parent().unwrap_or(root).to_owned();
        let file_name: String = name_of(&file);
        if file_name.ends_with(&format!("{RECORD_SUFFIX}-draft")) {
            files::remove(&file)?;
            let _ = fs::remove_dir(&folder);
        }
        let Some(name) = file_name.strip_suffix(RECORD_SUFFIX) else { continue };
        let record = Record::read(&file)?;
        let mut place = Location::Archive;
        for (here, there) in record.paths.iter().map(|path| (root.join(path), folder.join(path))) {
            files::finish_move(&here, &there).and_then(|()| files::finish_move(&there, &here))?;
            if files::exists(&here) && !files::exists(&there) {
                place = Location::HalfWay;
            }
        }
        items.push(CatalogueItem { name: name.to_owned(), folder, place, record });
    }
    let mut problems: Vec<Problem> = project.problems();
    problems.retain(|p| !items.iter().any(|i| i.place == Location::HalfWay && i.name == p.name));
    for problem in problems {
        let folder: PathBuf = root.join("archive").join(contest_of(&problem));
        let record = Record::default();
        items.push(CatalogueItem { name: problem.name, folder, place: Location::Project, record });
    }
    Ok(items)
}

/// The problems that a name means, and that have yet to reach the goal. Unlike the other commands it
/// takes no letter and no part of a word: typed again after a kill, those could mean something else.
pub fn choose(all: &[CatalogueItem], typed: &str, goal: Location) -> Result<Vec<CatalogueItem>> {
    let name: String = name_in(Path::new(typed)).as_deref().unwrap_or(typed).to_lowercase();
    let is_contest = |item: &CatalogueItem| item.contest().to_lowercase() == name;
    let is_problem = |item: &CatalogueItem| item.name.to_lowercase() == name;
    let starts_so =
        |item: &CatalogueItem| item.name.to_lowercase().starts_with(&format!("{name}-"));
    let meanings: [&dyn Fn(&CatalogueItem) -> bool; 3] = [&is_contest, &is_problem, &starts_so];
    let typed: String = clip(typed);
    let Some(fits) = meanings.into_iter().find(|fits| all.iter().any(fits)) else {
        bail!("no contest or problem is named `{typed}`; {}", hint(all, &name, goal))
    };
    let chosen: Vec<CatalogueItem> =
        all.iter().filter(|i| fits(i) && i.place != goal).cloned().collect();
    match chosen.as_slice() {
        [] if goal == Location::Archive => bail!("`{typed}` is in the archive already"),
        [] => bail!("`{typed}` is not in the archive"),
        [first, _, ..] if !is_contest(first) => {
            let names = chosen.iter().map(|item| format!("{} of {}", item.name, item.contest()));
            bail!("`{typed}` is ambiguous; it could be {}", list_some(&Vec::from_iter(names)))
        }
        _ => Ok(chosen),
    }
}

pub fn list(all: &[CatalogueItem]) {
    for (place, heading) in [
        (Location::Project, "can be put away:"),
        (Location::HalfWay, "half-way; archive or restore it again:"),
        (Location::Archive, "in the archive:"),
    ] {
        let mut contests: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for item in all.iter().filter(|item| item.place == place) {
            contests.entry(item.contest()).or_default().push(&item.name);
        }
        if !contests.is_empty() {
            say(heading);
        } else if place != Location::HalfWay {
            say(format!("{heading} nothing"));
        }
        let width: usize = contests.keys().map(|contest| contest.len()).max().unwrap_or_default();
        for (contest, names) in contests {
            say(format!("  {contest:width$}  {}", names.join(", ")));
        }
    }
}

fn hint(all: &[CatalogueItem], start: &str, goal: Location) -> String {
    let mut near: BTreeSet<String> = BTreeSet::new();
    for item in all.iter().filter(|item| item.place != goal) {
        let mut names = [item.contest(), item.name.clone()].into_iter();
        near.extend(names.find(|name| name.to_lowercase().starts_with(start)));
    }
    match list_some(&Vec::from_iter(near)).as_str() {
        "" => "`cargo archive` lists them".to_owned(),
        names => format!("it could be {names}"),
    }
}

/// The name in a path that a shell has completed. The path itself may have moved since.
fn name_in(path: &Path) -> Option<String> {
    let is_ours: bool = ["bin", "samples", "archive"].contains(&&*name_of(path.parent()?));
    is_ours.then(|| name_of(path).trim_end_matches(".rs").to_owned())
}

fn contest_of(problem: &Problem) -> String {
    let by_link: Option<String> = problem.link().map(|link| link.contest);
    by_link.or_else(|| contest_in_name(&problem.name)).unwrap_or_else(|| problem.name.clone())
}

/// For a problem that was started by hand: `cf2050c1`, `cf2050-c` and `1234a-title`.
fn contest_in_name(name: &str) -> Option<String> {
    let name: String = name.to_lowercase();
    let number: &str = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let rest: &str = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let letter: &str = rest.split(['-', '_']).find(|word| !word.is_empty())?;
    let is_letter: bool = matches!(letter.as_bytes(), [b'a'..=b'z'] | [b'a'..=b'z', b'1'..=b'9']);
    (is_letter && rest != number).then(|| name[..name.len() - rest.len()].to_owned())
}

#[cfg(test)]
mod tests {
    use super::contest_in_name;

    #[test]
    fn a_name_gives_its_contest_only_with_a_number_and_a_letter() {
        for name in ["cf2050c", "CF2050C1", "cf2050-c", "cf2050_c-title", "cf2050c2-title"] {
            assert_eq!(contest_in_name(name).as_deref(), Some("cf2050"), "{name}");
        }
        assert_eq!(contest_in_name("1234a").as_deref(), Some("1234"));
        for name in ["cf2050", "2sat", "plan-b", "a1-easy", "cf2050-sum", "задача"] {
            assert_eq!(contest_in_name(name), None, "{name}");
        }
    }
}
