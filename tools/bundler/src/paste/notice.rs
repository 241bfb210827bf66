//! The credits and licence notices that must travel with a crate's code.

use crate::assembly::Assembly;
use crate::crates::{Crate, CrateId, Root};
use cf_project::text;
use std::path::{Path, PathBuf};

const WIDTH: usize = 100;
/// The files of `src/` that came with cf-solutions and have code for a paste.
const OUR_FILES: &[&str] =
    &["bits.rs", "input.rs", "markers.rs", "output.rs", "stdio.rs", "words.rs"];
const OWN_LICENCE: &str = include_str!("../../../../LICENSE-MIT");

#[derive(Default)]
pub struct Notice {
    /// Name, version, source, authors, licence and copyright, as comment lines.
    pub credits: String,
    /// The licence's terms, which several crates may share.
    pub terms: Option<String>,
    /// The licence file that was read.
    pub file: Option<PathBuf>,
}

/// Whether a file of the project's library came with cf-solutions. The others there are the user's.
pub fn is_ours(krate: &Crate, file: &Path) -> bool {
    krate.is_own && OUR_FILES.iter().any(|name| file.ends_with(Path::new("src").join(name)))
}

pub fn notice(assembly: &Assembly, id: CrateId) -> Notice {
    let (krate, package) = (assembly.krate(id), &assembly.krate(id).package);
    let ours = |what: &str| {
        let (copyright, terms) = split_licence(OWN_LICENCE);
        Notice { credits: comment(&format!("{what}: {copyright}")), terms: Some(terms), file: None }
    };
    let Root::File(root) = &krate.root else {
        return ours("Stand-ins for proconio's procedural macros");
    };
    if assembly.source(id).files().any(|file| is_ours(krate, file)) {
        return ours("Partly from cf-solutions");
    }
    // `cargo new` gives a crate inside the project the project's authors and licence.
    let project = &assembly.crates.project.package;
    let is_inherited: bool = !project.authors.is_empty() && package.authors == project.authors;
    if krate.is_own || (package.source.is_none() && is_inherited) {
        return Notice { credits: comment("The author's own library."), ..Notice::default() };
    }
    let folder: PathBuf = package.manifest_path.with_file_name("").into();
    let named = package.license_file.as_ref().map(|file| file.as_str());
    let licence = package.license.clone().or(named.map(|file| format!("as in its file {file}")));
    let usual = ["LICENSE-MIT", "LICENSE", "LICENSE.md", "LICENSE.txt", "COPYING"];
    let file =
        named.into_iter().chain(usual).map(|name| folder.join(name)).find(|file| file.is_file());

    let is_mit = package.license.as_ref().is_some_and(|licence| licence.contains("MIT"));
    let content: Option<String> = file.as_ref().and_then(|file| text::read(file).ok());
    let (copyright, terms) = match content.as_deref().map(split_licence) {
        // The long licences ask to be named or linked, and would not fit.
        Some((copyright, terms)) if terms.len() < 2000 => (copyright, Some(terms)),
        _ => (header_of(root), is_mit.then(|| split_licence(OWN_LICENCE).1)),
    };
    let origin = match &package.source {
        _ if krate.is_published() => "published as a crate",
        Some(_) => "a git repository",
        None => "a path dependency",
    };
    let authors = match package.authors.as_slice() {
        [] => format!("the contributors to {}", package.name),
        authors => authors.join(", "),
    };
    let lines = [
        format!("{} {}", package.name, package.version),
        format!("Source: {}", package.repository.as_deref().unwrap_or(origin)),
        format!("Authors: {authors}"),
        format!("Licence: {}", licence.as_deref().unwrap_or("not stated")),
        copyright,
    ];
    Notice { credits: lines.iter().map(|line| comment(line)).collect(), terms, file }
}

/// The copyright lines of a licence file, and the rest as one paragraph.
fn split_licence(file: &str) -> (String, String) {
    let lines = file.lines().map(str::trim).filter(|line| !line.ends_with("MIT License"));
    let (copyright, terms): (Vec<&str>, Vec<&str>) =
        lines.partition(|line| line.starts_with("Copyright"));
    (copyright.join(" "), terms.join(" ").split_whitespace().collect::<Vec<&str>>().join(" "))
}

/// The copyright notice at the top of a source file, if it has one.
fn header_of(root: &Path) -> String {
    let source = text::read(root).unwrap_or_default();
    let comments = source.lines().map_while(|line| line.strip_prefix("//"));
    let header: String =
        Vec::from_iter(comments.take_while(|c| !c.starts_with(['!', '/']))).join(" ");
    if header.contains("Copyright") { header } else { String::new() }
}

/// Wraps text as `//` lines.
pub fn comment(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("// {word}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
