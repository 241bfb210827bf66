//! What the names in the code mean.
//!
//! `mentions` lists what a piece of code names, and `hidden` what its macros and bodies add, such as
//! the `header` of an impl. `tree` holds both for every item, and `resolve` follows a path through it.
//! `calls` says which crates expand a macro, and `standard` what std has.

pub mod calls;
pub mod header;
pub mod hidden;
pub mod mentions;
pub mod resolve;
pub mod standard;
pub mod tree;
