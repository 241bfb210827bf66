//! `cargo submit`, and the round's `submit`.

use super::bundle::{self, Options, ReadyPaste};
use crate::display::{self, say};
use crate::paste::Paste;
use crate::status::Status;
use crate::submit::{End, HOW_TO_GET, Offer, Pages};
use anyhow::{Context, Result};
use cf_project::{Config, Problem, Project, Site, Snapshot, text};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

pub fn run(options: &Options) -> Result<Status> {
    let project: Project = super::project()?;
    let Some(made) = bundle::make(&project, options)? else { return Ok(Status::Failure) };
    let ReadyPaste { name, problem, paste } = &made;
    let status: Status = bundle::deliver(&project, &made, options, false);
    if status != Status::Success {
        return Ok(status);
    }
    // A round removes the pastes in its own folder, so this one is kept beside that.
    let folder: PathBuf = project.pastes_folder().with_file_name("submissions");
    let path: PathBuf =
        folder.join(Path::new(name).with_extension("rs").file_name().unwrap_or_default());
    cf_project::write_whole(&path, &paste.text)?;
    let (sender, ended) = mpsc::channel::<(End, String)>();
    let on_end = move |end: End, news: String| _ = sender.send((end, news));
    let path: String = display::relative(&path, &project.root).to_string();
    let offered = offer(name, problem.as_ref(), paste, &path, project.files_read(), on_end);
    let Ok(Some(_offer)) = offered.inspect_err(display::error) else { return Ok(Status::Failure) };
    let (end, news) = ended.recv()?;
    say(news);
    Ok(if end == End::Fetched { Status::Success } else { Status::Failure })
}

/// Offers a paste to the extension while `inputs` stay as they are, or else says how to submit it by
/// hand from `path`. `on_end` gets what came of the offer, also in words.
pub fn offer(
    name: &str,
    problem: Option<&Problem>,
    paste: &Paste,
    path: &str,
    inputs: Snapshot,
    on_end: impl FnOnce(End, String) + Send + 'static,
) -> Result<Option<Offer>> {
    let url: Option<String> = problem.and_then(|problem| Config::sound_part(&problem.samples).url);
    let site: &Site = Site::named(&paste.site).unwrap_or(Site::codeforces());
    let by_hand =
        |page: &str| format!("submit {path} as Rust {} by hand, at {page}", paste.edition);
    let Some(url) = url.as_deref().map(str::trim).filter(|url| !url.is_empty()) else {
        say(format!("not offered, as there is no url in problem.toml; {}", by_hand(site.name)));
        return Ok(None);
    };
    let Some(pages) = Pages::of(url, site) else {
        let cause: &str = "the cph-submit extension cannot submit to that link";
        say(format!("not offered, as {cause}; {}", by_hand(&text::visible(url))));
        return Ok(None);
    };
    let (own_name, by_hand) = (name.to_owned(), by_hand(&pages.submit));
    let fallback: String = format!("not offered; {by_hand}");
    let tell_end = move |end: End| {
        let news: String = match end {
            End::Fetched => format!(
                "the extension has fetched {own_name}; only your browser shows what became of it"
            ),
            End::Stale => {
                format!("the offer of {own_name} was withdrawn, as its files have changed")
            }
            End::NobodyAsked => format!(
                "nothing asked for {own_name}, so the offer is withdrawn; {by_hand}\n\
                 to submit from here, {HOW_TO_GET}"
            ),
        };
        on_end(end, news);
    };
    let offer: Offer = Offer::start(&pages, name, paste, inputs, tell_end).context(fallback)?;
    say(format!("offering {name} to the cph-submit extension, for {}", pages.problem));
    Ok(Some(offer))
}
