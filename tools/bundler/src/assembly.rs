//! The solution and the crates that it names, on their way through the stages.

use crate::Crates;
use crate::crates::{Crate, CrateId};
use crate::syntax::lexer;
use crate::syntax::source::{Edit, Origin, Source};
use crate::syntax::tokens::{Token, find, text_at, text_before};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
pub struct Assembly<'a> {
    pub crates: &'a Crates,
    pub sources: BTreeMap<CrateId, Source>,
    pub left_to_judge: BTreeSet<CrateId>,
    /// The module that holds the libraries: `bundled`, unless the solution uses that word.
    pub home: String,
    /// The imports that give the solution's top level its crates, once those are its modules.
    pub glue: Option<Source>,
    pub warnings: Vec<Warning>,
}

/// A line that may mean something else in a paste. The user is warned if it gets there.
#[derive(Clone, PartialEq)]
pub struct Warning {
    pub origin: Option<Origin>,
    pub text: String,
}

pub type Lexed<'t> = BTreeMap<CrateId, Vec<Token<'t>>>;

/// An offset in the text of a part.
pub type Place = (CrateId, usize);

impl<'a> Assembly<'a> {
    pub fn parts(&self) -> impl Iterator<Item = CrateId> {
        self.sources.keys().copied()
    }

    pub fn libraries(&self) -> impl Iterator<Item = CrateId> {
        self.parts().filter(|&part| part != CrateId::Solution)
    }

    pub fn krate(&self, part: CrateId) -> &'a Crate {
        &self.crates.all[&part]
    }

    pub fn source(&self, part: CrateId) -> &Source {
        &self.sources[&part]
    }

    pub fn edit(&mut self, part: CrateId, edits: Vec<Edit>) {
        self.sources.insert(part, self.source(part).edited(edits));
    }

    /// The parts whose items a part may get to use, itself among them.
    pub fn visible(&self, part: CrateId) -> BTreeSet<CrateId> {
        self.crates.closure(part, |other| self.sources.contains_key(&other))
    }

    pub fn lex(&self) -> Result<Lexed<'_>> {
        self.sources.iter().map(|(&part, source)| Ok((part, lexer::lex(source)?))).collect()
    }

    /// Whether code that is not from a registry has one of some words.
    pub fn users_write(&self, words: &[&str]) -> bool {
        let mut own = self.parts().filter(|&part| !self.krate(part).is_published());
        own.any(|part| words.iter().any(|word| self.source(part).has_word(word)))
    }

    pub fn warning(&self, (part, offset): Place, text: impl Into<String>) -> Warning {
        Warning { origin: self.source(part).origin(offset).cloned(), text: text.into() }
    }

    /// The dependencies of a part that its code names in paths, each with its first mention.
    pub fn named_by(&self, part: CrateId, tokens: &[Token]) -> Vec<(CrateId, usize)> {
        let heads = find(tokens, |list, index| {
            matches!(text_at(list, index + 1), "::" | "as")
                || matches!(text_before(list, index), "use" | "crate")
                || text_at(list, index.wrapping_sub(2)) == self.home
        });
        let mention = |(alias, &other): (&String, &CrateId)| {
            let names = [alias, &self.krate(other).name, self.krate(other).library_name()];
            Some((other, heads.iter().find(|head| names.contains(&head.name()))?.start))
        };
        self.krate(part).dependencies.iter().filter_map(mention).collect()
    }
}
