//! Splits standard input into words, at one position for the whole program.

#[cfg(feature = "local")]
use crate::decoded::{stdin, Stdin};
#[cfg(not(feature = "local"))]
use std::io::{stdin, Stdin};

use std::io::{self, BufRead, BufReader, Read};
use std::sync::{Mutex, OnceLock};

/// Flushes the output, once there is any: a judge replies only to what it has seen.
pub static BEFORE_WAITING: OnceLock<extern "C" fn()> = OnceLock::new();

pub struct Words {
    stdin: Option<BufReader<Stdin>>,
    /// Whole lines, in which all blanks are ASCII.
    pub text: String,
    pub cursor: usize,
    /// The number of the cursor's line.
    pub line: usize,
}

/// One `input!` locks once, as a lock for each word is slow.
pub fn lock() -> impl std::ops::DerefMut<Target = Words> {
    static WORDS: Mutex<Words> =
        Mutex::new(Words { stdin: None, text: String::new(), cursor: 0, line: 1 });
    #[cfg(feature = "local")]
    return crate::checks::Reading::lock(&WORDS);
    #[cfg(not(feature = "local"))]
    WORDS.lock().unwrap()
}

impl proconio::source::Source<io::Empty> for Words {
    #[inline]
    fn next_token(&mut self) -> Option<&str> {
        self.has_word().then(|| self.take_word(0))
    }

    fn is_empty(&mut self) -> bool {
        !self.has_word()
    }
}

impl Words {
    #[inline]
    pub fn has_word(&mut self) -> bool {
        while !self.skip_blanks() {
            if !self.read_lines(u64::MAX).expect("cannot read the input") {
                return false;
            }
        }
        true
    }

    /// The word at the cursor, of which `known` bytes are known to be no blanks.
    #[inline]
    pub fn take_word(&mut self, known: usize) -> &str {
        let start: usize = self.cursor;
        let rest = self.text.as_bytes()[start + known..].iter();
        self.cursor += known + rest.take_while(|&&byte| !is_blank(byte)).count();
        &self.text[start..self.cursor]
    }

    /// Tells whether a word follows in the text.
    #[inline]
    pub fn skip_blanks(&mut self) -> bool {
        for &byte in &self.text.as_bytes()[self.cursor..] {
            if !is_blank(byte) {
                return true;
            }
            self.cursor += 1;
            self.line += usize::from(byte == b'\n');
        }
        false
    }

    /// Waits for one line, and takes the others that have come with it. If any of those is not text,
    /// they stay, so that the error comes on its own line.
    pub fn read_lines(&mut self, limit: u64) -> io::Result<bool> {
        if let Some(flush) = BEFORE_WAITING.get() {
            flush();
        }
        let stdin = self.stdin.get_or_insert_with(|| BufReader::with_capacity(1 << 16, stdin()));
        let text: &mut String = &mut self.text;
        text.clear();
        self.cursor = 0;
        if stdin.take(limit).read_line(text)? > 0 && !text.ends_with('\n') {
            text.push('\n');
        }
        let end = stdin.buffer().iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let others: &str = std::str::from_utf8(&stdin.buffer()[..end]).unwrap_or("");
        *text += others;
        stdin.consume(others.len());
        if !text.is_ascii() {
            *text = text.replace(|c: char| c.is_whitespace() && c != '\n' || c == '\u{FEFF}', " ");
        }
        Ok(!text.is_empty())
    }
}

fn is_blank(byte: u8) -> bool {
    byte <= b' ' && char::from(byte).is_whitespace()
}
