//! Asks compilers whether the judge would build a bundle, and into the program that was tested.

mod system;
mod types;
mod version;

use crate::syntax::lex;
use crate::syntax::tokens::{Token, find};
use crate::{Bundle, Crates, MachineFault};
use anyhow::Result;
use cf_project::Scratch;

pub struct Checked {
    /// More of the kind of [`Bundle::objections`].
    pub objections: Vec<String>,
    /// Whether something held the code to the judge's version of Rust.
    pub is_version_checked: bool,
}

impl Bundle {
    /// A bundle that does not compile here gets no objections: [`Bundle::compile`] has its errors.
    pub fn check(&self, crates: &Crates) -> Result<Checked> {
        let scratch = Scratch::new(&self.compiler.work_folder).map_err(MachineFault)?;
        let (tokens, folder) = (lex(&self.source)?, scratch.path());
        let too_new: Option<Vec<String>> = version::objections(self, &tokens, folder);
        let is_version_checked: bool = too_new.is_some();
        let mut objections: Vec<String> = too_new.unwrap_or_default();
        objections.extend(system::objections(self, &tokens, folder)?);
        objections.extend(types::objections(self, crates, folder)?);
        if !objections.is_empty() && !self.type_check()?.compiles {
            objections.clear();
        }
        objections.dedup();
        Ok(Checked { objections, is_version_checked })
    }

    /// The text with some words respelled at their own length, so that rustc's offsets still hold.
    fn respelled(&self, tokens: &[Token], words: &[&str], spell: fn(&str) -> String) -> String {
        let mut text: String = self.text().to_owned();
        for word in find(tokens, |list, index| words.contains(&list[index].text)) {
            text.replace_range(word.range(), &spell(word.text));
        }
        text
    }
}
