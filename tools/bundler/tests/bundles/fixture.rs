//! A project with the real dependencies and library, the crates in `tests/crates`, and the programs in
//! `tests/programs` as its binaries.

use anyhow::{Context, Result};
use cf_bundler::{Bundle, Crates, Options};
use cf_project::{Edition, Site};
use libtest_mimic::Trial;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub const EDITIONS: [Edition; 2] = [Edition::E2021, Edition::E2024];
const FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/bundler");
pub const HERE: &str = env!("CARGO_MANIFEST_DIR");

pub static CRATES: LazyLock<Crates> = LazyLock::new(|| {
    let (root, tests) = (Path::new(HERE).join("../.."), Path::new(HERE).join("tests"));
    let real = fs::read_to_string(root.join("Cargo.toml")).unwrap();
    let table =
        |title| real.lines().skip_while(move |line| *line != title).take_while(|l| !l.is_empty());
    let mut manifest: Vec<_> =
        table("[features]").chain(table("[dependencies]")).map(str::to_owned).collect();
    for name in ["awkward", "procedural", "scripted"] {
        manifest.push(format!("{name}.path = {:?}", tests.join("crates").join(name)));
    }
    manifest.push(dependency_line("ac-library-rs").unwrap().to_owned());
    manifest.push("[package]\nname = 'cf-solutions'\nedition = '2021'\nlicense = 'MIT'".to_owned());
    manifest.push(format!("[workspace]\n[lib]\npath = {:?}", root.join("src/lib.rs")));
    manifest.push("[profile.dev]\ndebug = false\ndebug-assertions = false".to_owned());
    for (name, path) in [programs("contest"), programs("breakers")].concat() {
        manifest.push(format!("[[bin]]\nname = {name:?}\npath = {path:?}"));
    }
    fs::create_dir_all(FOLDER).unwrap();
    fs::write(Path::new(FOLDER).join("Cargo.toml"), manifest.join("\n")).unwrap();
    fs::copy(root.join("Cargo.lock"), Path::new(FOLDER).join("Cargo.lock")).unwrap();
    Crates::of(cf_project::Project::find(Path::new(FOLDER)).unwrap()).unwrap()
});

/// The names and main files of the programs in a group.
pub fn programs(group: &str) -> Vec<(String, PathBuf)> {
    let entries = Path::new(HERE).join("tests/programs").join(group).read_dir().unwrap();
    let program = |path: PathBuf| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        (name, if path.is_dir() { path.join("main.rs") } else { path })
    };
    entries.map(|entry| program(entry.unwrap().path())).collect()
}

/// The line for a crate in the project's manifest or the bundler's.
pub fn dependency_line(name: &str) -> Result<&'static str> {
    let manifests = [include_str!("../../../../Cargo.toml"), include_str!("../../Cargo.toml")];
    let mut lines = manifests.into_iter().flat_map(str::lines);
    let line = lines.find(|line| line.split_once(" = ").is_some_and(|(key, _)| key == name));
    line.with_context(|| format!("there is no crate `{name}`"))
}

/// Builds one of a project's binaries with cargo.
pub fn build_binary(root: &Path, name: &str) -> Result<PathBuf> {
    let target = root.join("target");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root).args(["build", "--bin", name, "--target-dir"]).arg(&target);
    let output = cargo.output()?;
    anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(target.join("debug").join(name))
}

pub fn trial(name: String, check: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || check().map_err(|error| format!("{error:#}").into()))
}

/// Bundles a text as the file `main.rs`.
pub fn bundle_text(text: impl AsRef<[u8]>, edition: Edition) -> Result<Bundle> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("main.rs"), text)?;
    cf_bundler::bundle(&CRATES, &folder.path().join("main.rs"), &options(edition))
}

pub fn options(edition: Edition) -> Options {
    Options { edition, ..Options::new(Site::codeforces()) }
}

/// Compiles with Codeforces' flags and some more.
pub fn compile(flags: &[&str], bundle: &Bundle, folder: &Path) -> Result<PathBuf> {
    if flags.is_empty() {
        return bundle.compile(folder, Site::codeforces().flag, cf_project::DEFAULT_STACK_BYTES);
    }
    fs::write(folder.join("a.rs"), bundle.text())?;
    let mut rustc = cf_project::toolchain::rustc(folder);
    rustc.current_dir(folder).arg(format!("--edition={}", bundle.edition()));
    let output = rustc.args(["-O", "--cfg=ONLINE_JUDGE", "a.rs"]).args(flags).output()?;
    anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(folder.join("a").with_extension(std::env::consts::EXE_EXTENSION))
}

pub fn compile_and_run(flags: &[&str], bundle: &Bundle, input: &str) -> Result<String> {
    let folder = tempfile::tempdir()?;
    run(&compile(flags, bundle, folder.path())?, input)
}

pub fn run(executable: &Path, input: &str) -> Result<String> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, input)?;
    let output = Command::new(executable).stdin(File::open(&file)?).output()?;
    anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Checks every item on all cores, and reports all that fail.
pub fn check_all<T: Sync>(items: &[(String, T)], check: impl Fn(&str, &T) -> Result<()> + Sync) {
    let queue = std::sync::Mutex::new(items.iter());
    let failures = std::sync::Mutex::new(Vec::new());
    let next = || queue.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let Some((name, item)) = next() {
                    let failure = check(name, item).err().map(|error| format!("{name}: {error:#}"));
                    failures.lock().unwrap().extend(failure);
                }
            });
        }
    });
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n\n"));
}
