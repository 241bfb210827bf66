//! What the names in the code mean.
//!
//! `mentions` lists what a piece of code names, and `hidden` what its macros and bodies add, such as
//! the `header` of an impl. `tree` holds both for every item, and `resolve` follows a path through it.
//! `calls` says which crates expand a macro, and `standard` what std has.

mod calls;
mod header;
mod hidden;
mod mentions;
mod resolve;
pub mod standard;
mod tree;

pub use calls::{Call, Calls, Expansion, Macro};
pub use header::{Header, split_generics};
pub use mentions::{ANY_MODULE, Mention, Mentions, UsedAs, rest_of_path, words};
pub use resolve::{Meaning, Resolver, UNLISTED};
pub use tree::{Id, NAMESPACES, Namespace, Node, NodeKind, ROOT, Tree};
