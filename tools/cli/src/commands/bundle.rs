//! `cargo bundle`.

use super::joined;
use crate::paste::{Checks, Executable, Flags, Paste, Suite};
use crate::status::Status;
use crate::{clipboard, display, output};
use anyhow::{Context, Result, anyhow, ensure};
use cf_bundler::{Bundle, Crates, MachineFault};
use cf_project::{Problem, Project};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread;

/// Make one Rust file that the judge compiles with no crates
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo bundle my-problem --copy\n  cargo bundle ../a.rs -o submit.rs --judge atcoder"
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
    /// Do not compile the bundle or run the samples on it
    #[arg(long)]
    no_check: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(options: &Options) -> Result<Status> {
    let crates = Crates::of_project(Path::new("."))?;
    let (project, typed) = (&crates.project, Path::new(&options.problem));
    let (problem, source): (Option<Problem>, PathBuf) = if options.problem.ends_with(".rs") {
        ensure!(typed.is_file(), "there is no file {}", options.problem);
        (project.problem_at(typed), typed.to_owned())
    } else {
        let problem: Problem = project.resolve(&options.problem)?;
        (Some(problem.clone()), problem.solution()?.to_owned())
    };
    let name: &str = problem.as_ref().map_or(&options.problem, |problem| &problem.name);
    let bundling = options.flags.options(&crates, problem.as_ref())?;
    let made = make(&crates, &source, problem.as_ref(), &bundling, !options.no_check);
    Ok(match made.and_then(|paste| deliver(project, name, &paste, options)) {
        Ok(()) => Status::Success,
        Err(error) if error.is::<MachineFault>() => display::error(&error, Status::Unusable),
        Err(error) => display::error(&error, Status::Failure),
    })
}

/// An error means that there is nothing fit to paste.
fn make(
    crates: &Crates,
    source: &Path,
    problem: Option<&Problem>,
    options: &cf_bundler::Options,
    is_checked: bool,
) -> Result<Paste> {
    let project: &Project = &crates.project;
    thread::scope(|scope| {
        let suite = is_checked.then(|| scope.spawn(|| Suite::prepare(project, problem)));
        let bundle: Bundle = cf_bundler::bundle(crates, source, options)?;
        let Some(suite) = suite else {
            return Ok(Paste::new(bundle, options.site, Checks::none()));
        };
        let executable = Executable::of(&bundle, project)?;
        let checks: Checks = match joined(suite.join()) {
            Ok(suite) => suite.run(&bundle, &executable)?,
            Err(error) => {
                display::warn(format!("the samples were not run: {error:#}"));
                Checks::compiled()
            }
        };
        Ok(Paste::new(bundle, options.site, checks))
    })
}

/// The file is prepared first and put in place last, so that a failure changes nothing.
fn deliver(project: &Project, name: &str, paste: &Paste, options: &Options) -> Result<()> {
    let (bundle, text) = (&paste.bundle, paste.bundle.text());
    let pending = options.output.as_deref().map(|path| {
        let is_free = !is_users_work(project, bundle, path);
        ensure!(is_free, "{} is a source file or sample; -o will not overwrite it", path.display());
        output::prepare(path, text).with_context(|| format!("cannot write {}", path.display()))
    });
    let pending = pending.transpose()?;

    let mut notes: Vec<String> = vec![paste.report.clone()];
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
    display::tell(format!("{name}: {}", notes.join(", ")));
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
