//! Text that can be edited and still knows where each of its lines came from.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub file: Arc<Path>,
    pub line: usize,
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let here = std::env::current_dir().unwrap_or_default();
        write!(f, "{}:{}", self.file.strip_prefix(here).unwrap_or(&self.file).display(), self.line)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    text: String,
    /// Ascending offsets, each with the origin of the text from there on.
    marks: Vec<(usize, Origin)>,
}

pub struct Edit {
    pub range: Range<usize>,
    pub replacement: Source,
}

impl Edit {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, replacement: Source::generated(text) }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(offset..offset, text)
    }
}

impl Source {
    pub fn of_file(path: &Path, text: String) -> Self {
        let file: Arc<Path> = path.into();
        let lines = line_starts(&text).zip(1..);
        let marks = lines.map(|(start, line)| (start, Origin { file: file.clone(), line }));
        Self { marks: marks.collect(), text }
    }

    /// Text of the bundler's own. It takes the origin of whatever stands before it.
    pub fn generated(text: impl Into<String>) -> Self {
        Self { text: text.into(), marks: Vec::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn origin(&self, offset: usize) -> Option<&Origin> {
        let after = self.marks.partition_point(|(start, _)| *start <= offset);
        Some(&self.marks[after.checked_sub(1)?].1)
    }

    /// Where the text starts that was added after the end of the file.
    pub fn end_of_file(&self) -> usize {
        let last: Option<&Origin> = self.origin(self.text.len());
        self.marks.iter().find(|(_, origin)| Some(origin) == last).map_or(0, |(start, _)| *start)
    }

    pub fn has_line(&self, line: &Origin) -> bool {
        self.marks.iter().any(|(_, origin)| origin == line)
    }

    /// An error that points at the file and line of an offset.
    pub fn error(&self, offset: usize, message: impl Display) -> anyhow::Error {
        let line: Option<String> = self.origin(offset).map(|origin| format!("{origin}: "));
        anyhow::anyhow!("{}{message}", line.unwrap_or_default())
    }

    /// The files that the text came from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.marks.iter().map(|(_, origin)| &*origin.file).collect::<HashSet<&Path>>().into_iter()
    }

    /// How many bytes of the text came from each file.
    pub fn bytes_by_file(&self) -> HashMap<&Path, usize> {
        let ends = self.marks.iter().skip(1).map(|(start, _)| *start);
        let mut sizes = HashMap::new();
        for ((start, origin), end) in self.marks.iter().zip(ends) {
            *sizes.entry(&*origin.file).or_default() += end - start;
        }
        sizes
    }

    pub fn has_word(&self, word: &str) -> bool {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        self.text.match_indices(word).any(|(start, _)| {
            !self.text[..start].ends_with(is_letter)
                && !self.text[start + word.len()..].starts_with(is_letter)
        })
    }

    pub fn push_str(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn push(&mut self, other: &Self) {
        self.push_slice(other, 0..other.text.len());
    }

    pub fn push_slice(&mut self, other: &Self, range: Range<usize>) {
        let base = self.text.len();
        self.marks.extend(other.origin(range.start).map(|origin| (base, origin.clone())));
        let first = other.marks.partition_point(|(start, _)| *start <= range.start);
        // What is added after the end of a file is not on its last line.
        let end: usize = range.end + usize::from(range.end == other.text.len());
        let inside = other.marks[first..].iter().take_while(|(start, _)| *start < end);
        self.marks
            .extend(inside.map(|(start, origin)| (base + start - range.start, origin.clone())));
        self.text.push_str(&other.text[range]);
    }

    /// Applies edits. One that begins inside the range of another is dropped.
    pub fn edited(&self, mut edits: Vec<Edit>) -> Self {
        edits
            .sort_by_key(|Edit { range, .. }| (range.start, !range.is_empty(), Reverse(range.end)));
        let (mut result, mut done) = (Self::default(), 0);
        for Edit { range, replacement } in edits {
            if range.start >= done {
                result.push_slice(self, done..range.start);
                result.push(&replacement);
                done = range.end;
            }
        }
        result.push_slice(self, done..self.text.len());
        result
    }

    /// Removes a range with the blank space after it, so that no empty line is left.
    pub fn removal(&self, range: Range<usize>) -> Edit {
        Edit::replace(range.start..self.text.len() - self.text[range.end..].trim_start().len(), "")
    }
}

/// Turns a line and a column of a text, counted from 1 as rustc does, into an offset.
pub fn offsets_in(text: &str) -> impl Fn(usize, usize) -> Option<usize> {
    let starts: Vec<usize> = line_starts(text).collect();
    move |line, column| {
        let start: usize = *starts.get(line.checked_sub(1)?)?;
        Some(start + text[start..].char_indices().nth(column.checked_sub(1)?)?.0)
    }
}

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    std::iter::once(0).chain(text.match_indices('\n').map(|(end, _)| end + 1))
}

/// `wish`, with as many `_` after it as it takes to be free.
pub fn unused_name(wish: &str, is_taken: impl Fn(&str) -> bool) -> String {
    if is_taken(wish) { unused_name(&format!("{wish}_"), is_taken) } else { wish.to_owned() }
}
