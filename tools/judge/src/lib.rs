//! The local judge, shared by `cargo test`, `cargo judge` and `cargo stress`.
//!
//! A [`Project`] finds and builds problems, [`samples`] reads their cases, and a [`Judge`] turns a
//! [`Case`] into a [`Report`]. Referees are programs of their own, written against [`Referee`],
//! [`Solution`] and [`Random`].

mod cargo;
mod compare;
mod judge;
mod platform;
mod process;
mod project;
mod referee;
pub mod samples;
mod settings;
mod solution;
pub mod stress;
pub mod text;
mod transcript;
mod verdict;

pub use cargo::{Build, Profile};
pub use judge::{Case, Judge};
pub use platform::stack_link_arg;
pub use process::Program;
pub use project::{Problem, Project};
pub use referee::Referee;
pub use settings::{Limits, Settings};
pub use solution::{Solution, play};
pub use stress::random::Random;
pub use verdict::{Fault, Report, Ruling, Usage, Verdict, bad_case, wrong};
