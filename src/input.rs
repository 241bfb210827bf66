//! The proconio source that checks: it knows the line that an error belongs to.

use crate::words::{lock, Words};
use proconio::source::Source;
use std::cell::Cell;
use std::io::{self, IsTerminal, StdinLock};

// proconio shows a marker nothing but the words, so their place is kept beside the source.
thread_local! {
    pub static LINE_NUMBER: Cell<Option<usize>> = const { Cell::new(None) };
    pub static LINE_GOES_ON: Cell<bool> = const { Cell::new(false) };
}

/// Ends the program with status 2, blaming the line that this thread read last from an [`Input`].
pub fn reject(cause: impl std::fmt::Display) -> ! {
    report(cause);
    std::process::exit(2)
}

fn report(message: impl std::fmt::Display) {
    match LINE_NUMBER.get() {
        Some(number) => eprintln!("line {number}: {message}"),
        None => eprintln!("{message}"),
    }
}

/// Standard input, for `input! { from Input::stdin(), .. }`. All of them share one position. None
/// waits for a line before it needs one, so they suit interactive problems.
pub struct Input {
    word: String,
}

impl Input {
    pub fn stdin() -> Self {
        Input { word: String::new() }
    }

    /// Warns on standard error if any text is left. On a terminal it does not wait to find out.
    pub fn warn_if_unread(self) {
        if !io::stdin().is_terminal() && find_word(&mut lock()).unwrap_or(true) {
            report("warning: ignored the extra text");
        }
    }
}

impl Source<StdinLock<'static>> for Input {
    fn next_token(&mut self) -> Option<&str> {
        let mut words = lock();
        if !find_word(&mut words).unwrap_or_else(refuse) {
            reject("the input ends too early");
        }
        let (line, known) = (words.line, solid_start(&words.text[words.cursor..]));
        words.take_word(known).clone_into(&mut self.word);
        LINE_GOES_ON.set(words.skip_blanks() && words.line == line);
        Some(&self.word)
    }

    fn is_empty(&mut self) -> bool {
        !find_word(&mut lock()).unwrap_or_else(refuse)
    }
}

/// Moves the cursor to the next word, and tells whether there is one.
fn find_word(words: &mut Words) -> io::Result<bool> {
    /// 16 MB, with room for CRLF and for one byte that tells of more.
    const LIMIT: usize = (16 << 20) + 3;
    loop {
        let is_found: bool = words.skip_blanks();
        LINE_NUMBER.set(Some(words.line));
        if is_found || !words.read_more(LIMIT)? {
            return Ok(is_found);
        }
        if !words.text.contains('\n') {
            if words.text.len() >= LIMIT {
                return Err(io::Error::other("the line is longer than 16 MB"));
            }
            words.text.push('\n');
        }
    }
}

fn refuse(error: io::Error) -> bool {
    #[cfg(feature = "local")]
    let error: String = match error.kind() {
        io::ErrorKind::InvalidData => {
            "expected text, found bytes that are not UTF-8 or UTF-16".into()
        }
        io::ErrorKind::Other => error.to_string(),
        _ => "the input cannot be read".into(),
    };
    reject(error)
}

/// Skips through a long word in blocks. A fold has no early exit, so it is vectorised.
fn solid_start(text: &str) -> usize {
    let is_solid = |block: &&[u8]| block.iter().fold(true, |all, &byte| all & (byte > b' '));
    64 * text.as_bytes().chunks_exact(64).take_while(is_solid).count()
}
