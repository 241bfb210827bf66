//! The commands, run as a user runs them, each test in a project of its own.

mod archive;
mod bundle;
mod contest;
mod debugging;
mod import;
mod judge;
mod new_problem;
mod outside;
mod ready;
mod running;
mod scratch;
mod sites;
mod solve;
mod stress;
mod submit;
