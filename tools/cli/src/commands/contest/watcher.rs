//! Says when to look at the files. It decides nothing, so a folder that cannot be watched only makes
//! the round slower to notice.

use super::Event;
use cf_project::threads::locked;
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

pub struct Watcher {
    system: Option<RecommendedWatcher>,
    /// The folders where contestants write, which are watched with all below them.
    trees: [PathBuf; 3],
    watched: HashSet<PathBuf>,
    /// The paths of the events since the last look. Only the first of them wakes the round.
    touched: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Watcher {
    pub fn new(root: &Path, events: Sender<Event>) -> Self {
        let touched = Arc::<Mutex<BTreeSet<PathBuf>>>::default();
        let shared = Arc::clone(&touched);
        let on_event = move |event: notify::Result<notify::Event>| {
            // Reading a file is an event too, and must not lead to reading it again.
            let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
            let mut touched = locked(&shared);
            if touched.is_empty() {
                let _ = events.send(Event::Files);
            }
            touched.extend(event.paths);
        };
        let mut watcher = Self {
            system: notify::recommended_watcher(on_event).ok(),
            trees: ["src", "samples", "tests"].map(|name| root.join(name)),
            watched: HashSet::new(),
            touched,
        };
        watcher.watch(root, RecursiveMode::NonRecursive);
        watcher.take_touched();
        watcher
    }

    /// Also watches a file elsewhere, and the one that it links to.
    pub fn add(&mut self, file: &Path) {
        let target = file.is_symlink().then(|| file.canonicalize().ok()).flatten();
        for folder in [Some(file), target.as_deref()].into_iter().flatten().filter_map(Path::parent)
        {
            let leaves_tree: bool = folder.iter().any(|part| part == "..");
            if leaves_tree || !self.trees.iter().any(|tree| folder.starts_with(tree)) {
                self.watch(folder, RecursiveMode::NonRecursive);
            }
        }
    }

    pub fn take_touched(&mut self) -> BTreeSet<PathBuf> {
        let touched = std::mem::take(&mut *locked(&self.touched));
        for tree in self.trees.clone() {
            // A folder that was made or replaced needs a new watch.
            if touched.contains(&tree) {
                self.watched.remove(&tree);
            }
            self.watch(&tree, RecursiveMode::Recursive);
        }
        touched
    }

    fn watch(&mut self, folder: &Path, mode: RecursiveMode) {
        if let Some(system) = &mut self.system
            && self.watched.insert(folder.to_owned())
        {
            let _ = system.watch(folder, mode);
        }
    }
}
