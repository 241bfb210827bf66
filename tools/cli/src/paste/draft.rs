//! A bundle that is not yet known to be ready, and its build.

use super::Flags;
use anyhow::Result;
use cf_bundler::{Bundle, Checked, Crates, MachineFault, Options};
use cf_judge::Setup;
use cf_project::threads::joined;
use cf_project::{DEFAULT_STACK_BYTES, Project, Scratch, Site, toolchain};
use std::path::{Path, PathBuf};
use std::thread;

pub struct Draft {
    pub crates: Crates,
    /// An error here means that no paste can be made of this solution.
    pub bundle: Result<Bundle>,
}

impl Draft {
    pub fn of(project: Project, source: &Path, flags: &Flags, site: &'static Site) -> Result<Self> {
        let crates = Crates::of(project)?;
        let options: Options = flags.options(&crates, site)?;
        let bundle: Result<Bundle> = crates.project.reading(source, |_| {
            let bundle: Bundle = cf_bundler::bundle(&crates, source, &options)?;
            let mut read: Vec<PathBuf> = bundle.files.clone();
            read.retain(|file| !toolchain::is_fetched(file));
            Ok((bundle, read))
        });
        Ok(Self { crates, bundle })
    }
}

/// A bundle, compiled as the judge would. Its executable is removed with this.
pub struct BuiltPaste {
    pub executable: PathBuf,
    pub checked: Checked,
    _folder: Scratch,
}

impl BuiltPaste {
    pub fn of(
        bundle: &Bundle,
        crates: &Crates,
        site: &Site,
        setup: Option<&Setup>,
    ) -> Result<Self> {
        let stack_bytes: u64 = setup.map_or(DEFAULT_STACK_BYTES, |setup| setup.program.stack_bytes);
        let folder = Scratch::new(&crates.project.work_folder()).map_err(MachineFault)?;
        let (executable, checked) = thread::scope(|scope| {
            let checked = scope.spawn(|| bundle.check(crates));
            (bundle.compile(folder.path(), site.flag, stack_bytes), joined(checked.join()))
        });
        Ok(Self { executable: executable?, checked: checked?, _folder: folder })
    }
}
