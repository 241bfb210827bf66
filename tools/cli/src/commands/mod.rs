//! One file per command.

pub mod archive;
pub mod bundle;
pub mod contest;
pub mod judge;
pub mod new_problem;
pub mod solve;
pub mod stress;
pub mod submit;

use anyhow::Result;
use cf_project::Project;
use std::path::Path;

fn project() -> Result<Project> {
    Project::find(Path::new("."))
}
