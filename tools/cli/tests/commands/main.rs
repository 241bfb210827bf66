//! The commands, run as a user runs them, each test in a project of its own.

mod bundle;
mod import;
mod judge;
mod new_problem;
mod scratch;
mod stress;
