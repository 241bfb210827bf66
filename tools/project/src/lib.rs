//! Problems on disk: where they are, their samples and settings, and how their programs are built.

mod cargo;
mod config;
mod graph;
mod link;
mod lookup;
mod outside;
mod paths;
mod platform;
pub mod progress;
mod project;
mod reads;
pub mod samples;
mod scratch;
mod site;
mod snapshot;
mod stamp;
pub mod text;
pub mod threads;
pub mod toolchain;
mod verdict;

pub use cargo::{BuiltSolution, Cargo, Profile};
pub use config::{Config, Convention, Limits, ProblemKind, Tolerance};
pub use link::{Link, path_of};
pub use lookup::RECORD_SUFFIX;
pub use outside::Invocation;
pub use paths::{name_of, paths_in};
pub use platform::{is_plain_file_name, stack_link_arg};
pub use project::{Problem, Project, library_of};
pub use reads::files_named_in;
pub use samples::Case;
pub use scratch::{Scratch, draft_in, lock, try_lock, write_whole};
pub use site::{DEFAULT_STACK_BYTES, Edition, Site};
pub use snapshot::Snapshot;
pub use verdict::{Fault, Ruling, Verdict, bad_case, wrong};
