//! Reads from a run of the checked build what the judge's build does not tell.

use crate::text::clip;
use crate::{CaseResult, Verdict};
use std::path::{Path, PathBuf};

/// Where sources lie that are on this machine, but are not the user's.
const FOREIGN_FOLDERS: [&str; 3] = ["rustlib/src", "registry/src", "git/checkouts"];

/// The first panic in a program's stderr.
struct Panic<'a> {
    /// As `file:line:column`.
    place: &'a str,
    message: &'a str,
    backtrace: &'a str,
}

/// Adds what `probe`, a run of the checked build on the same case, has to tell.
pub fn annotate(mut findings: CaseResult, probe: &CaseResult, root: &Path) -> CaseResult {
    let Some(panic) = Panic::read(&probe.stderr) else {
        findings.overflow = why_unchecked(probe, findings.verdict());
        return findings;
    };
    let own_line: Option<String> = panic.own_line(root);
    match Panic::read(&findings.stderr) {
        // A bundle has the same panic in another place.
        Some(seen) if seen.place == panic.place || seen.message == panic.message => {
            let is_named: bool =
                seen.place == panic.place && users_line(seen.place, root).is_some();
            findings.panic_line = own_line.filter(|_| !is_named);
        }
        _ => {
            let place: String = own_line.unwrap_or_else(|| panic.place.to_owned());
            findings.overflow =
                Some(format!("{} at {place}: {}", panic.kind(), clip(panic.message)));
            findings.overflow_line = Some(place);
        }
    }
    findings
}

/// Says so if the checked build did not get as far as the judge's.
fn why_unchecked(probe: &CaseResult, verdict: Verdict) -> Option<String> {
    let fault = probe.fault.as_ref().filter(|fault| fault.verdict != verdict)?;
    let cause: String = match fault.verdict {
        Verdict::WrongAnswer => return None,
        Verdict::RefereeFailed => clip(fault.reason.lines().next().unwrap_or_default()),
        other => format!("the debug build gets {other}"),
    };
    Some(format!("not checked for overflow: {cause}"))
}

impl<'a> Panic<'a> {
    fn read(stderr: &'a str) -> Option<Self> {
        let (_, panic) = stderr.split_once(" panicked at ")?;
        let (place, rest) = panic.split_once(":\n")?;
        let (message, backtrace) = rest.split_once('\n')?;
        Some(Self { place, message, backtrace })
    }

    /// The innermost line of the user's code. A sum overflows inside std, and input ends inside proconio.
    fn own_line(&self, root: &Path) -> Option<String> {
        let frames = self.backtrace.lines().filter_map(|line| line.trim().strip_prefix("at "));
        [self.place].into_iter().chain(frames).find_map(|place| users_line(place, root))
    }

    fn kind(&self) -> &'static str {
        if self.message.starts_with("attempt to ") && self.message.contains("overflow") {
            "integer overflow"
        } else {
            "failed debug assertion"
        }
    }
}

/// A place as `file:line` from the project's root, if the file is the user's.
fn users_line(place: &str, root: &Path) -> Option<String> {
    let (file, line) = file_and_line(place)?;
    let file: PathBuf = root.join(file);
    let is_foreign = |folder: &Path| FOREIGN_FOLDERS.iter().any(|end| folder.ends_with(end));
    let is_users: bool = file.is_file() && !file.ancestors().any(is_foreign);
    is_users.then(|| format!("{}:{line}", file.strip_prefix(root).unwrap_or(&file).display()))
}

/// A backtrace gives no column on Windows, where the file's own name has a colon.
fn file_and_line(place: &str) -> Option<(&str, u32)> {
    let without_number = |text| {
        let (rest, number) = str::rsplit_once(text, ':')?;
        Some((rest, number.parse().ok()?))
    };
    let (rest, last) = without_number(place)?;
    without_number(rest).or(Some((rest, last)))
}

#[cfg(test)]
mod tests {
    use super::file_and_line;

    #[test]
    fn a_place_may_have_a_drive_and_lack_a_column() {
        assert_eq!(file_and_line("src/bin/a.rs:3:14"), Some(("src/bin/a.rs", 3)));
        assert_eq!(file_and_line(r"C:\cf\a.rs:3:14"), Some((r"C:\cf\a.rs", 3)));
        assert_eq!(file_and_line(r"C:\cf\a.rs:3"), Some((r"C:\cf\a.rs", 3)));
    }
}
