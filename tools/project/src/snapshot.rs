//! Some files, each with a digest of what it held. What was made from them is fresh until one changes.

use crate::{platform, samples, write_whole};
use anyhow::Result;
use seahash::hash as digest;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Work is done again if a file changes under it, but not for ever.
const ATTEMPTS: usize = 3;
/// The coarsest clock of a file system, FAT's, moves in steps of two seconds.
const CLOCK_STEP: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    taken: SystemTime,
    files: BTreeMap<PathBuf, FileState>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct FileState {
    content: Content,
    #[serde(skip)]
    times: Option<Times>,
    /// Whether the file was old enough that any later write must change its times. Then it need not be
    /// read again while they stay.
    #[serde(skip)]
    was_at_rest: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Content {
    Missing,
    Digest(u64),
    /// It changed during the work, which may have read either version.
    Unknown,
}

/// What the system tells of a file without reading it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Times {
    modified: SystemTime,
    /// This one moves even when a file is given an older time.
    changed: SystemTime,
    size: u64,
}

impl Snapshot {
    pub fn of(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let taken = SystemTime::now();
        Self { taken, files: files.into_iter().map(|f| (f.clone(), FileState::now(&f))).collect() }
    }

    /// Does some work until no file that it read has changed under it. The work lists those files, and
    /// `expected` is a guess at them.
    pub fn around<T>(
        expected: Vec<PathBuf>,
        mut work: impl FnMut(&Self) -> Result<(T, Vec<PathBuf>)>,
    ) -> Result<(T, Self)> {
        let (mut before, mut attempts) = (Self::of(expected), 1);
        loop {
            let (made, files) = work(&before)?;
            let mut read: Self = before.as_read_since(files);
            if !read.has_changed() {
                return Ok((made, read));
            } else if attempts == ATTEMPTS {
                // The work itself may write a file each time, as a build script can. Then only digests count.
                read.files.extend(before.files);
                return Ok((made, read));
            }
            (before, attempts) = (Self::of(read.files.into_keys()), attempts + 1);
        }
    }

    /// What some work, begun after this snapshot, can have found in the files that it read.
    pub(crate) fn as_read_since(&self, files: Vec<PathBuf>) -> Self {
        let mut read = Self::of(files);
        for (file, now) in &mut read.files {
            let is_untouched: bool = match self.files.get(file) {
                Some(then) => (then.times, then.content) == (now.times, now.content),
                // Only its times can tell. Moving a file in changes those of its folder.
                None => !file.ancestors().take(2).any(|path| is_touched_since(path, self.taken)),
            };
            if !is_untouched {
                *now = FileState::UNKNOWN;
            }
        }
        read
    }

    pub fn has_changed(&self) -> bool {
        !self.clone().take_changes().is_empty()
    }

    /// Lists the files that have changed, and from now on goes by what they hold.
    pub fn take_changes(&mut self) -> Vec<PathBuf> {
        let mut changed: Vec<PathBuf> = Vec::new();
        for (file, seen) in &mut self.files {
            if !seen.was_at_rest || seen.times != Times::of(file) {
                let then: FileState = std::mem::replace(seen, FileState::now(file));
                changed.extend((seen.content != then.content).then(|| file.clone()));
            }
        }
        changed
    }

    /// Adds what another step of the same work read. If the two saw a file differently, it has changed.
    pub fn merge(&mut self, other: Self) {
        for (file, seen) in other.files {
            let known: &mut FileState = self.files.entry(file).or_insert(seen.clone());
            if known.content != seen.content {
                *known = FileState::UNKNOWN;
            }
        }
    }

    /// Writes down what was made from these files, for a later command.
    pub fn keep(&self, made: impl Serialize, path: &Path) -> Result<()> {
        write_whole(path, serde_json::to_vec(&(made, self))?)
    }

    /// What was [kept](Self::keep) at a path, and whether it is still fresh.
    pub fn kept<T: DeserializeOwned>(path: &Path) -> Option<(T, bool)> {
        let (made, files): (T, Self) = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        Some((made, !files.has_changed()))
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    pub fn has(&self, file: &Path) -> bool {
        self.files.contains_key(file)
    }
}

impl Default for Snapshot {
    fn default() -> Self {
        Self::of([])
    }
}

impl FileState {
    const UNKNOWN: Self = Self { content: Content::Unknown, times: None, was_at_rest: false };

    /// A folder's content is the list of the samples in it.
    fn now(path: &Path) -> Self {
        let times: Option<Times> = Times::of(path);
        let was_at_rest: bool = !is_touched_since(path, SystemTime::now() - CLOCK_STEP);
        let content: Content = match path.is_dir() {
            true => Content::Digest(hash(samples::entries(path))),
            false => fs::read(path).map_or(Content::Missing, |it| Content::Digest(digest(&it))),
        };
        Self { content, times, was_at_rest }
    }
}

impl Times {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let modified: SystemTime = metadata.modified().ok()?;
        let changed: SystemTime = platform::change_time(&metadata).unwrap_or(modified);
        Some(Self { modified, changed, size: metadata.len() })
    }
}

fn is_touched_since(path: &Path, time: SystemTime) -> bool {
    Times::of(path).is_some_and(|times| {
        let since = time..=SystemTime::now();
        since.contains(&times.modified) || since.contains(&times.changed)
    })
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
