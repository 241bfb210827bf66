//! Names that are valid for a binary and a folder on every system.

use anyhow::{Result, bail, ensure};
use cf_judge::text::clip;
use cf_judge::{Problem, Project, Settings};

const MAX_LENGTH: usize = 48;

/// Cargo's own folders, and the crates that a binary's name would clash with.
const RESERVED: &[&str] = &[
    "build",
    "deps",
    "examples",
    "incremental",
    "build-script-build",
    "cf-solutions",
    "cf-tools",
    "misbehave",
    "std",
    "core",
    "alloc",
    "test",
    "self",
    "super",
    "crate",
    "itertools",
    "proconio",
];

/// Checks a name that the user typed.
pub fn check_new(project: &Project, name: &str) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let is_valid =
        name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(is_allowed);
    let rule = format!("use up to {MAX_LENGTH} ASCII letters, digits, `-` and `_`");
    let (shown, hint) = (clip(name), slug(name));
    ensure!(
        is_valid && name.len() <= MAX_LENGTH,
        "`{shown}` is not a valid name: {rule}, such as `{hint}`"
    );
    ensure!(!is_reserved(name), "`{name}` is reserved by Rust, cargo or Windows; try `{hint}`");
    match find_alike(&project.problems(), name) {
        Some(problem) => {
            bail!("the problem `{}` exists already; nothing was changed", problem.name)
        }
        None => Ok(()),
    }
}

/// Names an imported problem. Another problem with a like title is told apart by a number.
pub fn for_import(project: &Project, title: &str, url: &str) -> Result<String> {
    let (problems, base) = (project.problems(), slug(title));
    let mut name = base.clone();
    for number in 2.. {
        let Some(problem) = find_alike(&problems, &name) else { break };
        // Without a link, the existing problem may well be this one.
        let known = Settings::read(&problem.samples).unwrap_or_default();
        let is_other = known
            .url
            .is_some_and(|known_url| known_url != url || known.title.as_deref() != Some(title));
        ensure!(is_other, "the problem `{}` exists already; nothing was changed", problem.name);
        name = format!("{base}-{number}");
    }
    Ok(name)
}

/// Text that is safe inside a line comment, and on a terminal.
pub fn one_line(text: &str) -> String {
    // The compiler rejects the characters that change the direction of text.
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(is_unsafe, " ").split_whitespace().collect::<Vec<&str>>().join(" ")
}

fn slug(title: &str) -> String {
    let ascii = deunicode::deunicode(title).to_ascii_lowercase().replace('\'', "");
    let words: Vec<&str> =
        ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let mut slug = words.join("-");
    slug.truncate(MAX_LENGTH - 4);
    match slug.trim_end_matches('-') {
        "" => "problem".to_owned(),
        slug if is_reserved(slug) => format!("{slug}-problem"),
        slug => slug.to_owned(),
    }
}

fn is_reserved(name: &str) -> bool {
    let name = comparable(name);
    let is_port = matches!(
        name.as_bytes(),
        [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    is_port || ["con", "prn", "aux", "nul"].contains(&&*name) || RESERVED.contains(&&*name)
}

fn find_alike<'a>(problems: &'a [Problem], name: &str) -> Option<&'a Problem> {
    problems.iter().find(|problem| comparable(&problem.name) == comparable(name))
}

/// Windows and macOS ignore letter case, and cargo takes `-` for `_`.
fn comparable(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}

#[cfg(test)]
mod tests {
    use super::slug;

    #[test]
    fn any_title_gives_a_plain_name() {
        for (title, name) in [
            ("A. Bob's \"Array\" (easy)", "a-bobs-array-easy"),
            ("../../etc/passwd", "etc-passwd"),
            ("Б. Арбуз", "b-arbuz"),
            ("数列", "shu-lie"),
            ("*/ ???\n", "problem"),
            ("CON", "con-problem"),
            ("Build", "build-problem"),
        ] {
            assert_eq!(slug(title), name);
        }
        assert_eq!(slug(&"abc ".repeat(99)), ["abc"; 11].join("-"));
    }
}
