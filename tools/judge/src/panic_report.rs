//! Reads a solution's panic from its stderr, and finds the user's own line in it.

use cf_project::text::clip;
use cf_project::toolchain::is_fetched;
use std::path::{Path, PathBuf};

pub struct Panic<'a> {
    /// As `file:line:column`.
    pub place: &'a str,
    message: &'a str,
    backtrace: &'a str,
}

impl<'a> Panic<'a> {
    pub fn first_in(stderr: &'a str) -> Option<Self> {
        let (_, panic) = stderr.split_once(" panicked at ")?;
        let (place, rest) = panic.split_once(":\n")?;
        let (message, backtrace) = rest.split_once('\n')?;
        Some(Self { place, message, backtrace })
    }

    /// The innermost line of the user's code. A sum overflows inside std, and input ends inside proconio.
    pub fn own_line(&self, root: &Path) -> Option<String> {
        let frames = self.backtrace.lines().filter_map(|line| line.trim().strip_prefix("at "));
        [self.place].into_iter().chain(frames).find_map(|place| users_line(place, root))
    }

    pub fn is_overflow(&self) -> bool {
        self.message.starts_with("attempt to ") && self.message.ends_with(" with overflow")
    }

    pub fn reason(&self, line: &str) -> String {
        let message: String = clip(self.message);
        if !self.is_overflow() {
            return format!("the solution panicked at {line}: {message}");
        }
        format!("integer overflow at {line}: {message}; to wrap, use `wrapping_mul` and the like")
    }
}

/// A place as `file:line` from the project's root, if the file is the user's.
fn users_line(place: &str, root: &Path) -> Option<String> {
    let (file, line) = file_and_line(place)?;
    let file: PathBuf = root.join(file);
    let is_users: bool = file.is_file() && !is_fetched(&file);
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
