//! Small projects that a test writes out, whose library is the crate `mine`.

use crate::fixture;
use anyhow::Result;
use cf_bundler::{Bundle, Crates, Options};
use cf_project::Site;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Scratch {
    pub root: PathBuf,
    pub crates: Crates,
}

pub fn manifest(name: &str, edition: u16, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '1.2.3'\nedition = '{edition}'\n{rest}")
}

pub fn judge(name: &str) -> Options {
    Options::new(Site::named(name).unwrap())
}

impl Scratch {
    /// `tables` end the manifest.
    pub fn new(name: &str, tables: &str, files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let tables =
            format!("{tables}\n[workspace]\nexclude = ['scripted']\n[profile.dev]\ndebug = false");
        let own = manifest("mine", 2021, &tables);
        let files = files.iter().map(|(path, text)| (path.as_ref(), text.as_ref()));
        Self::beside(name, "", files.chain([("Cargo.toml", own.as_str())]))
    }

    /// Writes some files, of which those in the folder `root` are the project.
    pub fn beside(
        name: &str,
        root: &str,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bundler-projects").join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        for (path, text) in files {
            fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
            fs::write(folder.join(path), text).unwrap();
        }
        let root = folder.join(root);
        Self { crates: Crates::of(cf_project::Project::find(&root).unwrap()).unwrap(), root }
    }

    pub fn bundle(&self, binary: &str, options: &Options) -> Result<Bundle> {
        cf_bundler::bundle(&self.crates, &self.root.join(format!("src/bin/{binary}.rs")), options)
    }
}

pub fn output_of(bundle: &Bundle) -> Result<String> {
    fixture::compile_and_run(&[], bundle, "")
}
