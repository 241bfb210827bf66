//! `cargo new-problem`.

use super::project;
use crate::companion::{self, Delivery};
use crate::display::{self, relative, say};
use crate::import::{self, Naming};
use crate::scaffold::{self, NewProblem, RefereeKind, names};
use crate::status::Status;
use anyhow::{Result, bail};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::mpsc;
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
    /// Keep a copy of a problem's solution as its brute force
    #[arg(long, conflicts_with_all = ["listen", "referee", "add_referee"])]
    keep_as_brute_force: bool,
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
    let announce = |path: PathBuf| say(format!("created {}", relative(&path, &project.root)));
    if let Some(kind) = options.add_referee {
        announce(scaffold::add_referee(&project, &project.resolve(name)?, kind)?);
    } else if options.keep_as_brute_force {
        announce(scaffold::keep_as_brute_force(&project.resolve(name)?)?);
    } else {
        names::check_new(&project, name)?;
        let new = NewProblem::blank(name, options.referee);
        scaffold::create(&project, &new)?;
        say(format!("created src/bin/{name}.rs and samples/{name}"));
        if options.referee.is_some() {
            announce(project.problem_named(name).referee);
        }
        let files: &str = if new.config.kind.is_some() { "1.secret" } else { "1.in and 1.out" };
        say(format!("next: put {files} in samples/{name}, then run `cargo judge {name}`"));
    }
    Ok(Status::Success)
}

fn listen(port: Option<u16>) -> Result<Status> {
    let (sender, deliveries) = mpsc::channel::<Delivery>();
    let _listener = companion::listen(port, move |delivery| _ = sender.send(delivery))?;
    let mut status = Status::Success;
    // The size of each batch, and the problems of it that have come. A repeat counts once.
    let mut batches: HashMap<String, (u64, HashSet<[String; 2]>)> = HashMap::new();
    let mut missing: u64 = 0;
    let mut patience = Duration::MAX;
    while let Ok(delivery) = deliveries.recv_timeout(patience) {
        let task = &delivery.task;
        let batch = batches.entry(task.batch.id.clone());
        let (_, seen) = batch.or_insert((task.batch.size, HashSet::new()));
        seen.insert([task.name.clone(), task.url.clone()]);
        if import::receive(delivery, Naming::Title, |_| {}).is_none() {
            status = Status::Unusable;
        }
        let late = batches.values().map(|(size, seen)| size.saturating_sub(seen.len() as u64));
        missing = late.fold(0, u64::saturating_add);
        if missing == 0 {
            return Ok(status);
        }
        patience = BATCH_PATIENCE;
    }
    bail!("{} of the contest never arrived", display::count(missing, "problem"))
}
