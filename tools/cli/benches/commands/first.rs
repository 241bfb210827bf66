//! From a fresh clone to a round that is ready, beside an earlier revision. The crates are downloaded.

use crate::copy::ProjectCopy;
use crate::running::Running;
use crate::{compare, median, round, time};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

const RUNS: usize = 3;

pub fn builds(baseline: &str) {
    let turns: Vec<[[Duration; 3]; 2]> =
        (0..RUNS).map(|_| ["HEAD", baseline].map(first_round)).collect();
    let goals = ["the ready line", "the first paste", "all that any problem needs"];
    for (index, goal) in goals.into_iter().enumerate() {
        let medians =
            [0, 1].map(|side| median(turns.iter().map(|turn| turn[side][index]).collect()));
        compare(&format!("fresh clone to {goal}"), baseline, medians);
    }
}

fn first_round(revision: &str) -> [Duration; 3] {
    // Outside the workspace, whose cargo settings would apply to a clone inside it.
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let project = ProjectCopy { root: folder.path().join("clone") };
    let source: PathBuf = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    time(Command::new("git").arg("clone").args([&source, &project.root]));
    time(Command::new("git").current_dir(&project.root).args(["checkout", revision]));

    let started = Instant::now();
    let round = Running::start(project.cargo("contest --port 0"));
    round.until("ready: ");
    let ready: Duration = started.elapsed();
    round.type_lines("gold-miner").until("ready to paste");
    let pasted: Duration = started.elapsed();
    drop(round);
    round::build_ahead(&project);
    [ready, pasted, started.elapsed()]
}
