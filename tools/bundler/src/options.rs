//! What the user chooses about a bundle.

use crate::Crates;
use crate::crates::{Crate, CrateId};
use anyhow::{Result, bail, ensure};
use cf_project::{Edition, Site};

#[derive(Clone)]
pub struct Options {
    pub site: &'static Site,
    pub edition: Edition,
    /// Whether the paste may be in edition 2024 instead, where its code needs that and the judge has it.
    pub may_raise_edition: bool,
    /// The crates that are bundled whole.
    pub keep: Vec<String>,
    /// The crates that are left to the judge.
    pub exclude: Vec<String>,
}

impl Options {
    pub fn new(site: &'static Site) -> Self {
        let (keep, exclude) = (Vec::new(), Vec::new());
        Self { site, edition: site.edition, may_raise_edition: false, keep, exclude }
    }

    /// Checks that each name is one of the project's crates, and that no crate is in both lists.
    pub fn validate(&self, crates: &Crates) -> Result<()> {
        for name in self.keep.iter().chain(&self.exclude) {
            let Some(krate) = crates.all.values().skip(1).find(|it| it.is_called(name)) else {
                let known = crates.all[&CrateId::Solution].dependencies.keys().cloned();
                let known: String = Vec::from_iter(known).join(", ");
                bail!("the project has no crate `{name}`; it has {known}");
            };
            let is_both: bool = self.keeps(krate) && self.excludes(krate);
            ensure!(!is_both, "`{name}` cannot be both kept and excluded");
        }
        Ok(())
    }

    pub(crate) fn keeps(&self, krate: &Crate) -> bool {
        self.keep.iter().any(|name| krate.is_called(name))
    }

    /// Whether the judge is to supply a crate. The user's own crates are bundled as far as they go.
    pub(crate) fn leaves(&self, id: CrateId, crates: &Crates) -> bool {
        let krate: &Crate = &crates.all[&id];
        let is_refused = |other: &CrateId| crates.all[other].refusal().is_some();
        let is_beyond_us =
            || !krate.is_users() && crates.closure(id, |_| true).iter().any(is_refused);
        self.excludes(krate)
            || (self.site.may_offer(&krate.package.name) && !self.keeps(krate) && is_beyond_us())
    }

    fn excludes(&self, krate: &Crate) -> bool {
        self.exclude.iter().any(|name| krate.is_called(name))
    }
}
