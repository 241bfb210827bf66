//! `cargo new-problem`.

use super::{Status, find_problem, project};
use crate::companion::{self, Task};
use crate::display::{self, say};
use crate::scaffold::{self, Draft, RefereeKind, names};
use anyhow::{Result, bail};
use cf_judge::Project;
use cf_judge::text::clip;
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

/// The extension never sends a problem again, so one that is this late is lost.
const BATCH_PATIENCE: Duration = Duration::from_secs(30);

/// Start a problem from a template, or import it from the browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo new-problem 1234a --referee brute-force
  cargo new-problem 1234b --add-referee interactor
  cargo new-problem --listen")]
pub struct Options {
    /// The name of the binary and of the samples folder
    #[arg(required_unless_present = "listen", conflicts_with = "listen")]
    name: Option<String>,
    /// Also make a referee, and register it
    #[arg(long, value_name = "KIND", conflicts_with = "listen")]
    referee: Option<RefereeKind>,
    /// Make only the referee, for a problem that exists
    #[arg(long, value_name = "KIND", conflicts_with_all = ["listen", "referee"])]
    add_referee: Option<RefereeKind>,
    /// Wait for a problem or a contest from the Competitive Companion extension
    #[arg(long)]
    listen: bool,
    /// The port to listen on [default: the first free one that the extension sends to]
    #[arg(long, value_name = "N", conflicts_with = "name")]
    port: Option<u16>,
}

pub fn run(options: &Options) -> Result<Status> {
    let project = project()?;
    let Some(name) = &options.name else { return listen(options.port) };
    if let Some(kind) = options.add_referee {
        announce(&project, &scaffold::add_referee(&project, &find_problem(&project, name)?, kind)?);
        return Ok(Status::Success);
    }
    names::check_new(&project, name)?;
    announce(&project, &scaffold::create(&project, &Draft::blank(name, options.referee))?);
    let files = if options.referee.is_some_and(RefereeKind::plays_secrets) {
        "1.secret"
    } else {
        "1.in and 1.out"
    };
    say(format!("next: put {files} in samples/{name}, then run `cargo judge {name}`"));
    Ok(Status::Success)
}

fn listen(port: Option<u16>) -> Result<Status> {
    let server = companion::Server::bind(port)?;
    say(format!(
        "listening on localhost:{}; click Competitive Companion's plus on a problem or contest",
        server.port
    ));

    let mut status = Status::Success;
    // How many problems have come in each batch, and how many it has.
    let mut batches: HashMap<String, (u64, u64)> = HashMap::new();
    loop {
        let Some(delivery) = server.next((!batches.is_empty()).then_some(BATCH_PATIENCE)) else {
            let missing = batches.values().map(|(seen, size)| size.saturating_sub(*seen)).sum();
            bail!("{} of the contest never arrived", display::count(missing, "problem"));
        };
        let (task, reply) = match delivery {
            Ok(delivery) => delivery,
            Err(refusal) => {
                display::tell(format!("refused a request: {refusal}"));
                continue;
            }
        };
        batches.entry(task.batch.id.clone()).or_insert((0, task.batch.size)).0 += 1;
        let title = clip(&names::one_line(&task.name));
        let imported =
            import(task).map_err(|error| error.context(format!("cannot import \"{title}\"")));
        reply.send(&imported);
        if let Err(error) = imported {
            status = display::error(&error, Status::Unusable);
        }
        if batches.values().all(|(seen, size)| seen >= size) {
            return Ok(status);
        }
    }
}

fn import(task: Task) -> Result<()> {
    // Read anew, to see the problems that came before.
    let project = project()?;
    let name = names::for_import(&project, &task.name, &task.url)?;
    let samples = if task.interactive {
        "interactive".to_owned()
    } else {
        display::count(task.tests.len() as u64, "sample")
    };
    let draft = task.into_draft(name);
    scaffold::create(&project, &draft)?;
    say(format!("created src/bin/{0}.rs and samples/{0} ({samples})", draft.name));
    draft.notes.iter().for_each(|note| display::say_indented(&format!("note: {note}")));
    Ok(())
}

fn announce(project: &Project, created: &[PathBuf]) {
    created
        .iter()
        .for_each(|path| say(format!("created {}", display::relative(path, &project.root))));
}
