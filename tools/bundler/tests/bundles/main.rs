//! The bundler, on real programs and the real compiler.

mod conditions;
mod doc_examples;
mod errors;
mod fixture;
mod generated;
mod graphs;
mod judges;
mod libraries;
mod programs;
mod scratch;
mod text;
mod traps;
