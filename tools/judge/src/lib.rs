//! The local judge, shared by `cargo test` and the commands.
//!
//! [`Setup::prepare`] builds all that a problem needs, and its [`Judge`] turns a [`Case`] into
//! [`CaseResult`]. The judge knows four [roles](Role). Each is filled by an outside program, or by a
//! referee: a program written against [`Referee`], [`Solution`] and [`Random`].
//!
//! On Unix, linking this crate takes a process over before `main` if the judge started it as a keeper.

mod batch;
mod checked;
mod child_guard;
mod compare;
mod compat;
mod ending;
mod judge;
mod outside;
mod panics;
mod platform;
mod process;
mod program;
mod referee;
mod report;
mod roles;
mod setup;
mod solution;
mod stopwatch;
pub mod stress;
mod transcript;
mod trial;

pub use cf_project::{
    Case, Config, Fault, Limits, Problem, Profile, Project, Ruling, Verdict, bad_case, samples,
    text, wrong,
};
pub use child_guard::ChildGuard;
pub use compat::{Build, stack_link_arg};
pub use judge::Judge;
pub use platform::run_in_place;
pub use program::Program;
pub use referee::Referee;
pub use report::{CaseResult, Report, Usage};
pub use roles::Role;
pub use setup::{Plan, Purpose, Setup};
pub use solution::{Solution, play};
pub use stress::random::Random;
pub use transcript::BYTES_KEPT;
