//! Source text and its tokens, which every stage reads and edits.

pub mod extent;
pub mod imports;
mod items;
mod lexer;
pub mod macros;
mod source;
pub mod tokens;

pub use imports::Import;
pub use items::{Item, head_length, items};
pub use lexer::lex;
pub use macros::Definition;
pub use source::{Edit, Origin, Source, offsets_in, unused_name};
