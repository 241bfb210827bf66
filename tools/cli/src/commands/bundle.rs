//! `cargo bundle`.

use super::{Status, find_problem};
use crate::{clipboard, display};
use anyhow::{Context, Result, anyhow, ensure};
use cf_bundler::{Bundle, Crates, Edition, Rustc, SIZE_LIMIT};
use cf_judge::Project;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Make one Rust file that the judge compiles with no crates
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo bundle my-problem --copy\n  cargo bundle ../a.rs -o submit.rs --edition 2024"
)]
pub struct Options {
    /// A problem's name, or the path of a .rs file
    problem: String,
    /// Write the bundle to a file instead of printing it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put the bundle on the clipboard instead of printing it
    #[arg(long)]
    copy: bool,
    /// The judge's Rust edition
    #[arg(long, default_value_t, value_name = "2021|2024")]
    edition: Edition,
    /// Do not compile the bundle first
    #[arg(long)]
    no_check: bool,
}

pub fn run(options: &Options) -> Result<Status> {
    let crates = Crates::of_project(Path::new("."))?;
    let project = &crates.project;
    let solution = if options.problem.ends_with(".rs") {
        ensure!(Path::new(&options.problem).is_file(), "there is no file {}", options.problem);
        PathBuf::from(&options.problem)
    } else {
        find_problem(project, &options.problem)?.solution()?.to_owned()
    };
    let delivered =
        make(&crates, &solution, options).and_then(|bundle| deliver(project, &bundle, options));
    Ok(delivered.map_or_else(|error| display::error(&error, Status::Failure), |()| Status::Success))
}

fn make(crates: &Crates, solution: &Path, options: &Options) -> Result<Bundle> {
    let bundle = cf_bundler::bundle(crates, solution, options.edition)?;
    if !options.no_check {
        Rustc::new(options.edition).compile(&bundle, tempfile::tempdir()?.path())?;
    }
    Ok(bundle)
}

/// The file is prepared first and put in place last, so that a failure changes nothing.
fn deliver(project: &Project, bundle: &Bundle, options: &Options) -> Result<()> {
    let text = bundle.text();
    let pending = options.output.as_deref().map(|path| {
        let is_free = !is_users_work(project, bundle, path);
        ensure!(is_free, "{} is a source file or sample; -o will not overwrite it", path.display());
        prepare_file(path, text).with_context(|| format!("cannot write {}", path.display()))
    });
    let pending = pending.transpose()?;

    let mut notes = vec![format!("edition {}", options.edition)];
    notes.push(if options.no_check { "not compiled" } else { "compiles" }.to_owned());
    if options.copy {
        clipboard::copy(text)
            .map_err(|error| anyhow!("cannot copy: {error:#}; use -o FILE instead"))?;
        notes.push("copied to the clipboard".to_owned());
    }
    if let Some((finish, path)) = pending.zip(options.output.as_ref()) {
        finish().with_context(|| format!("cannot write {}", path.display()))?;
        notes.push(format!("written to {}", path.display()));
    } else if !options.copy {
        std::io::stdout().write_all(text.as_bytes()).context("cannot print the bundle")?;
    }
    if text.len() + text.lines().count() > SIZE_LIMIT {
        notes.push("but over the limit if the paste turns its line ends into CRLF".to_owned());
    }
    let size = format!("{:.1} KB of {} KB", text.len() as f64 / 1024.0, SIZE_LIMIT / 1024);
    display::tell(format!(
        "{}: {size} ({} bytes), {}",
        options.problem,
        text.len(),
        notes.join(", ")
    ));
    Ok(())
}

/// Whether a file exists and is in the bundle, or in one of the folders where contestants write.
fn is_users_work(project: &Project, bundle: &Bundle, path: &Path) -> bool {
    let Ok(file) = path.canonicalize() else { return false };
    let folders = ["src", "samples", "tests"].map(|name| project.root.join(name));
    let is_work = |path: &Path| {
        let mut known = folders.iter().chain(&bundle.files);
        known.any(|known| same_file::is_same_file(known, path).unwrap_or(false))
    };
    file.is_file() && file.ancestors().any(is_work)
}

type Finish<'a> = Box<dyn FnOnce() -> std::io::Result<()> + 'a>;

/// Writes the text beside its target, and returns the step that swaps it in.
fn prepare_file<'a>(path: &'a Path, text: &'a str) -> Result<Finish<'a>> {
    ensure!(!path.is_dir(), "it is a folder");
    if path.exists() && !path.is_file() {
        // A device or pipe must be written to, not replaced.
        return Ok(Box::new(move || std::fs::write(path, text)));
    }
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder =
        target.parent().filter(|folder| folder.is_dir()).context("its folder does not exist")?;
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    Ok(Box::new(move || file.persist(target).map(drop).map_err(|failed| failed.error)))
}
