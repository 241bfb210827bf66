//! A bundle that is not yet known to be ready, and its build.

use super::Flags;
use anyhow::{Error, Result};
use cf_bundler::{Bundle, Checked, Crates, MachineFault, Options};
use cf_judge::Setup;
use cf_project::threads::joined;
use cf_project::{DEFAULT_STACK_BYTES, Fault, Project, Scratch, Site, Verdict, toolchain};
use std::path::{Path, PathBuf};
use std::thread;

/// A solution that cannot be bundled, or whose bundle does not compile, gives a [`Fault`] as the error.
pub struct Draft {
    pub crates: Crates,
    pub bundle: Bundle,
    pub site: &'static Site,
}

/// A bundle, compiled as the judge would. Its executable is removed with this.
pub struct BuiltPaste {
    pub executable: PathBuf,
    pub checked: Checked,
    _folder: Scratch,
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
        Ok(Self { crates, bundle: bundle.map_err(blame)?, site })
    }

    pub fn build(&self, setup: Option<&Setup>) -> Result<BuiltPaste> {
        let Self { crates, bundle, site } = self;
        let stack_bytes: u64 = setup.map_or(DEFAULT_STACK_BYTES, |setup| setup.program.stack_bytes);
        let folder = Scratch::new(&crates.project.work_folder()).map_err(MachineFault)?;
        let (executable, checked) = thread::scope(|scope| {
            let checked = scope.spawn(|| bundle.check(crates));
            (bundle.compile(folder.path(), site.flag, stack_bytes), joined(checked.join()))
        });
        let executable: PathBuf = executable.map_err(blame)?;
        Ok(BuiltPaste { executable, checked: checked.map_err(blame)?, _folder: folder })
    }
}

/// An error of the bundler counts as `CE`, unless it is the machine's.
fn blame(error: Error) -> Error {
    match error.is::<MachineFault>() {
        true => error,
        false => Fault::new(Verdict::CompileError, format!("{error:#}")).into(),
    }
}
