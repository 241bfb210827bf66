//! The bundler, on real programs and the real compiler.

mod doc_examples;
mod errors;
mod fixture;
mod programs;
mod text;
