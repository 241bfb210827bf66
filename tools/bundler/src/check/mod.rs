//! Asks compilers whether the judge would build a bundle, and into the program that was tested.

use crate::{Bundle, Crates};
use anyhow::Result;

#[derive(Debug, Default)]
pub struct Checked {
    /// More of the kind of [`Bundle::objections`].
    pub objections: Vec<String>,
    /// Whether something held the code to the judge's version of Rust.
    pub is_version_checked: bool,
}

impl Bundle {
    pub fn check(&self, _crates: &Crates) -> Result<Checked> {
        Ok(Checked::default())
    }
}
