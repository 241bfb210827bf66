//! Checked input for proconio's `input!`.
//!
//! [`Input`] reads standard input however an editor saved it. The markers [`Number`], [`OneOf`] and
//! [`BitGrid`] check what they read. Bad input ends the program with status 2 and one message that
//! names the line and the cause.
//!
//! ```no_run
//! use cf_solutions::{BitGrid, Input, Number};
//!
//! proconio::input! {
//!     from Input::stdin(),
//!     n: with Number("a size", 1..=100),
//!     walls: with BitGrid(n, ".#"),
//! }
//! ```

mod lines;
mod markers;
mod words;

pub use markers::{BitGrid, Number, OneOf};
pub use words::{reject, Input};
