//! Which judge a paste is for, and how it is bundled.

use crate::display;
use anyhow::{Context, Result};
use cf_bundler::{Crates, Options};
use cf_project::{Config, Edition, Problem, Site};
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(clap::Args, Default)]
pub struct Flags {
    /// Whose edition, size limit and compiler flags to use [default: by the problem's judge or url, or codeforces]
    #[arg(long, value_parser = site_parser())]
    judge: Option<&'static Site>,
    /// The Rust edition [default: the judge's, or 2024 if the code needs it and the judge has it]
    #[arg(long, value_name = "2021|2024")]
    edition: Option<Edition>,
    /// Leave a crate whole, with no pruning
    #[arg(long, value_name = "CRATE")]
    keep: Vec<String>,
    /// Leave a crate out, for the judge to supply
    #[arg(long, value_name = "CRATE")]
    exclude: Vec<String>,
}

fn site_parser() -> impl TypedValueParser<Value = &'static Site> {
    let names = PossibleValuesParser::new(Site::all().iter().map(|site| site.name));
    names.try_map(|name| Site::named(&name).ok_or("there is no such judge"))
}

impl Flags {
    pub fn options(&self, crates: &Crates, problem: Option<&Problem>) -> Result<Options> {
        let mut options = Options::new(match (self.judge, problem) {
            (Some(site), _) => site,
            (None, Some(problem)) => site_of(problem)?,
            (None, None) => Site::codeforces(),
        });
        options.edition = self.edition.unwrap_or(options.edition);
        options.may_raise_edition = self.edition.is_none();
        (options.keep, options.exclude) = (self.keep.clone(), self.exclude.clone());
        options.validate(crates)?;
        Ok(options)
    }
}

fn site_of(problem: &Problem) -> Result<&'static Site> {
    // What is wrong with the settings is reported with the samples, and need not stop a paste.
    let Ok(Config { judge, url, .. }) = Config::read(&problem.samples) else {
        display::warn(format!(
            "{} cannot be read, so the paste is made for codeforces",
            Config::FILE
        ));
        return Ok(Site::codeforces());
    };
    let names: Vec<&str> = Site::all().iter().map(|site| site.name).collect();
    let (names, file) = (names.join(", "), Config::FILE);
    if let Some(judge) = judge {
        return Site::named(&judge.trim().to_lowercase()).with_context(|| {
            let path = problem.samples.join(file);
            format!("{}: there is no judge {judge:?}; use one of {names}", path.display())
        });
    }
    let Some(url) = url.filter(|url| !url.trim().is_empty()) else { return Ok(Site::codeforces()) };
    Ok(Site::of_url(&url).unwrap_or_else(|| {
        display::warn(format!(
            "{} is not a known judge, so the paste is made for codeforces; to choose, put \
             judge = \"NAME\" in {file}, with one of {names}",
            Site::host_of(&url)
        ));
        Site::codeforces()
    }))
}
