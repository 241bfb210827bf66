//! `cargo bundle`, and what `cargo submit` shares with it.

use crate::display::{self, Line};
use crate::judging::Show;
use crate::paste::{self, Flags, Outcome, Paste, Request};
use crate::status::Status;
use crate::{clipboard, output};
use anyhow::{Context, Result, anyhow, ensure};
use cf_project::{Problem, Project};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Make one Rust file that the judge compiles with no crates
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo bundle my-problem --copy\n  cargo bundle ../a.rs -o submit.rs --judge atcoder"
)]
pub struct Options {
    /// A problem's name, or the path of a .rs file
    problem: String,
    /// Write the paste to a file, which must be new, empty or an earlier paste
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put the paste on the clipboard
    #[arg(long)]
    copy: bool,
    /// Take the paste in spite of failed samples, or of what the judge would reject
    #[arg(long)]
    force: bool,
    /// Compile nothing, and run no samples
    #[arg(long)]
    no_check: bool,
    #[command(flatten)]
    flags: Flags,
}

/// A paste that is ready.
pub struct ReadyPaste {
    pub name: String,
    pub problem: Option<Problem>,
    pub paste: Paste,
}

pub fn run(options: &Options) -> Result<Status> {
    let project: Project = super::project()?;
    let Some(made) = make(&project, options)? else { return Ok(Status::Failure) };
    let is_printed: bool = options.output.is_none() && !options.copy;
    Ok(deliver(&project, &made, options, is_printed))
}

/// If the paste is not ready, the last line says why.
pub fn make(project: &Project, options: &Options) -> Result<Option<ReadyPaste>> {
    // Standard output is for the paste alone.
    display::relay_to(|(Line::Output(text) | Line::Error(text) | Line::GeneralHint(text))| {
        let _ = writeln!(anstream::stderr(), "{text}");
    });
    let typed: &Path = Path::new(&options.problem);
    let (problem, source): (Option<Problem>, PathBuf) = if options.problem.ends_with(".rs") {
        ensure!(typed.is_file(), "there is no file {}", options.problem);
        (project.problem_at(typed), typed.to_owned())
    } else {
        let problem: Problem = project.resolve(&options.problem)?;
        (Some(problem.clone()), problem.solution()?.to_owned())
    };
    let name: String = problem.as_ref().map_or(&options.problem, |problem| &problem.name).clone();
    let request = Request {
        source: &source,
        problem: problem.as_ref(),
        flags: &options.flags,
        show: Show::Failures,
        is_verbose: false,
        is_forced: options.force,
        is_checked: !options.no_check,
    };
    let outcome: Result<Outcome> = paste::prepare(project, &request);
    if options.copy && !matches!(outcome, Ok(Outcome::Ready(_))) {
        // An earlier paste on the clipboard would be taken for this one.
        clipboard::withdraw().unwrap_or_else(display::warn);
    }
    match outcome? {
        Outcome::Ready(paste) => Ok(Some(ReadyPaste { name, problem, paste })),
        Outcome::NotReady(reason) => {
            let verb: &str = if reason.can_be_forced { "overrides" } else { "does not override" };
            let (label, reason) = (display::bad("not ready:"), reason.text);
            display::tell(format!("{label} {name}: {reason}; --force {verb} this"));
            Ok(None)
        }
    }
}

/// Puts the paste where the options say, and gives the last line.
pub fn deliver(
    project: &Project,
    made: &ReadyPaste,
    options: &Options,
    is_printed: bool,
) -> Status {
    let ReadyPaste { name, paste, .. } = made;
    let places = put(project, &paste.text, options, is_printed).inspect_err(display::error);
    let Ok(places) = places else { return Status::Failure };
    let (label, Paste { report, caveats, .. }) = (display::good("ready to paste:"), paste);
    display::tell(format!("{label} {name}{caveats}, {report}{places}"));
    Status::Success
}

/// The file is prepared first and put in place last, so that a failure changes nothing.
fn put(project: &Project, text: &str, options: &Options, is_printed: bool) -> Result<String> {
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    let pending = options.output.as_deref().map(|path| {
        output::check_is_free(project, path)?;
        output::prepare(path, text).with_context(|| cannot_write(path))
    });
    let pending = pending.transpose()?;

    let mut places = String::new();
    if options.copy {
        clipboard::copy(text)
            .map_err(|error| anyhow!("cannot copy: {error:#}; use -o FILE instead"))?;
        places += ", copied to the clipboard";
    }
    if let Some((finish, path)) = pending.zip(options.output.as_ref()) {
        finish().with_context(|| cannot_write(path))?;
        places += &format!(", written to {}", path.display());
    }
    if is_printed {
        io::stdout().write_all(text.as_bytes()).context("cannot print the paste")?;
    }
    Ok(places)
}
