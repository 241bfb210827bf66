//! `cargo submit`, and the round's `submit`.

use super::bundle::{self, Options, ReadyPaste};
use crate::display::{self, say};
use crate::paste::Paste;
use crate::status::Status;
use crate::submit::{Offer, Pages};
use anyhow::{Context, Result};
use cf_project::{Config, Problem, Project, Site, Snapshot, text};
use std::path::{Path, PathBuf};

pub fn run(options: &Options) -> Result<Status> {
    let project: Project = super::project()?;
    let Some(made) = bundle::make(&project, options)? else { return Ok(Status::Failure) };
    let ReadyPaste { name, problem, paste } = &made;
    let status: Status = bundle::deliver(&project, &made, options, false);
    if status != Status::Success {
        return Ok(status);
    }
    let file: PathBuf = Path::new(name).with_extension("rs");
    let path: PathBuf = folder(&project).join(file.file_name().unwrap_or_default());
    cf_project::write_whole(&path, &paste.text)?;
    let path: String = display::relative(&path, &project.root).to_string();
    let offer: Option<Offer> = offer(name, problem.as_ref(), paste, &path, project.files_read());
    Ok(if offer.is_some_and(Offer::wait) { Status::Success } else { Status::Failure })
}

/// A round removes the pastes in its own folder, so those of `cargo submit` are kept beside that.
pub fn folder(project: &Project) -> PathBuf {
    project.pastes_folder().with_file_name("submissions")
}

/// Offers a paste to the extension while `inputs` stay as they are, or else says how to submit it by
/// hand from `path`.
pub fn offer(
    name: &str,
    problem: Option<&Problem>,
    paste: &Paste,
    path: &str,
    inputs: Snapshot,
) -> Option<Offer> {
    let url: Option<String> = problem.and_then(|problem| Config::sound_part(&problem.samples).url);
    let site: &Site = Site::named(&paste.site).unwrap_or(Site::codeforces());
    let by_hand =
        |page: &str| format!("submit {path} as Rust {} by hand, at {page}", paste.edition);
    let Some(url) = url.as_deref().map(str::trim).filter(|url| !url.is_empty()) else {
        say(format!("not offered, as there is no url in problem.toml; {}", by_hand(site.name)));
        return None;
    };
    let Some(pages) = Pages::of(url, site) else {
        let cause: &str = "the cph-submit extension cannot submit to that link";
        say(format!("not offered, as {cause}; {}", by_hand(&text::visible(url))));
        return None;
    };
    let offer: Result<Offer> = Offer::start(&pages, name, paste, inputs, by_hand(&pages.submit));
    let fallback: String = format!("not offered; {}", by_hand(&pages.submit));
    offer.context(fallback).inspect_err(display::error).ok()
}
