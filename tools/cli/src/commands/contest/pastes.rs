//! Each problem's latest outcome, and where a ready paste is kept: in `target/bundles`, and on the
//! clipboard if it is the current problem's.

use crate::clipboard;
use crate::display::{self, say};
use crate::paste::{Outcome, Paste, Reason};
use anyhow::{Context, Result};
use cf_project::{Project, try_lock, write_whole};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const CLAIM_FILE: &str = ".round";

pub struct Pastes {
    root: PathBuf,
    folder: PathBuf,
    /// While it is held, no other round starts in this project.
    _claim: File,
    outcomes: BTreeMap<String, Outcome>,
    uses_clipboard: bool,
    /// Only this problem's paste is put on the clipboard.
    current: Option<String>,
    is_current_copied: bool,
}

impl Pastes {
    pub fn claim(project: &Project) -> Result<Self> {
        let (root, folder) = (project.root.clone(), project.pastes_folder());
        let (_claim, outcomes) = (claim(&folder)?, BTreeMap::new());
        let (uses_clipboard, current, is_current_copied) = (false, None, false);
        Ok(Self { root, folder, _claim, outcomes, uses_clipboard, current, is_current_copied })
    }

    /// Removes the pastes of earlier rounds, whose sources may have changed or gone since.
    pub fn start_afresh(&mut self, wants_clipboard: bool) {
        let old = cf_project::paths_in(&self.folder);
        old.filter(|path| path.extension().is_some_and(|e| e == "rs")).for_each(|p| remove(&p));
        let warn = |error: &anyhow::Error| {
            display::warn(format!(
                "cannot copy to the clipboard, so each paste is a file only: {error:#}"
            ));
        };
        self.uses_clipboard = wants_clipboard && clipboard::check().inspect_err(warn).is_ok();
        self.clear_clipboard();
    }

    /// Takes any paste off the clipboard when another problem becomes current.
    pub fn follow(&mut self, current: Option<&str>) {
        if self.current.as_deref() != current {
            self.clear_clipboard();
            self.current = current.map(str::to_owned);
        }
    }

    pub fn outcome(&self, name: &str) -> Option<&Outcome> {
        self.outcomes.get(name)
    }

    pub fn ready(&self, name: &str) -> Option<&Paste> {
        if let Some(Outcome::Ready(paste)) = self.outcome(name) { Some(paste) } else { None }
    }

    pub fn set(&mut self, name: &str, outcome: Outcome) {
        match &outcome {
            Outcome::Ready(paste) => say(format!("{name}: {}", paste.report)),
            Outcome::NotReady(_) => self.withdraw(name),
        }
        self.outcomes.insert(name.to_owned(), outcome);
        self.is_current_copied &= !self.is_current(name);
    }

    pub fn withdraw(&mut self, name: &str) {
        if let Some(Outcome::Ready(_)) = self.outcomes.remove(name) {
            remove(&self.path(name));
            if self.is_current(name) {
                self.clear_clipboard();
            }
        }
    }

    /// The user may have copied something else since, and wants the paste back.
    pub fn forget_copy(&mut self) {
        self.is_current_copied = false;
    }

    /// Puts a ready paste in its places, and prints the line that ends a run.
    pub fn give_last_line(&mut self, name: &str) {
        if let Err(error) = self.write(name) {
            self.set(name, Outcome::NotReady(Reason::new(&format!("{error:#}")).firm()));
        }
        match self.outcomes.get(name) {
            Some(Outcome::Ready(Paste { text, edition, caveats, .. })) => {
                let mut held = String::new();
                if self.uses_clipboard && self.is_current(name) {
                    let copied =
                        if self.is_current_copied { Ok(()) } else { clipboard::copy(text) };
                    self.is_current_copied = copied.is_ok();
                    held = match copied {
                        Ok(()) => format!("; the clipboard holds {name}"),
                        Err(error) => format!("; open the file, as it was NOT copied: {error:#}"),
                    };
                }
                let (label, path) = (display::good("ready to paste:"), self.path(name));
                let path = display::relative(&path, &self.root);
                say(format!("{label} {path} as Rust {edition}{caveats}{held}"));
            }
            Some(Outcome::NotReady(Reason { text, can_be_forced })) => {
                let way_out: &str = if *can_be_forced { "; type p to override this" } else { "" };
                say(format!("{} {name}: {text}{way_out}", display::bad("not ready:")));
            }
            None => {}
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.rs"))
    }

    fn is_current(&self, name: &str) -> bool {
        self.current.as_deref() == Some(name)
    }

    fn clear_clipboard(&mut self) {
        let was_copied: bool = std::mem::take(&mut self.is_current_copied);
        match (self.uses_clipboard.then(clipboard::withdraw), &self.current) {
            (Some(Ok(())), Some(name)) if was_copied => {
                say(format!("the clipboard no longer holds {name}"));
            }
            (Some(Err(error)), _) => {
                display::warn(format!("the clipboard may hold an outdated paste: {error:#}"));
            }
            _ => {}
        }
    }

    /// It is written each time, since `cargo clean` may have taken it, and the claim with it.
    fn write(&mut self, name: &str) -> Result<()> {
        if !self.folder.join(CLAIM_FILE).exists() {
            self._claim = claim(&self.folder)?;
        }
        self.ready(name).map_or(Ok(()), |paste| write_whole(&self.path(name), &paste.text))
    }
}

fn claim(folder: &Path) -> Result<File> {
    try_lock(&folder.join(CLAIM_FILE))?
        .context("another `cargo contest` is running in this project")
}

fn remove(path: &Path) {
    if let Some(error) = fs::remove_file(path).err().filter(|e| e.kind() != ErrorKind::NotFound) {
        let path = path.display();
        display::warn(format!(
            "do not paste {path}: it is outdated, and cannot be removed: {error}"
        ));
    }
}
