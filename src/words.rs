//! Splits standard input into words, at one position for the whole program.

#[cfg(feature = "local")]
use crate::decoded::{stdin, Stdin};
#[cfg(not(feature = "local"))]
use io::{stdin, Stdin};

use std::io::{self, BufRead, BufReader, Read};
use std::sync::{Mutex, OnceLock};

/// Flushes the output, once there is any: a judge replies only to what it has seen.
pub static FLUSH: OnceLock<extern "C" fn()> = OnceLock::new();

/// The macros take a long line in pieces, which stay in the cache, and stop at one that ends in a
/// blank. A prime length finds one soon, even if all words are equally long.
const PIECE: usize = 4093;

pub struct Words {
    stdin: Option<BufReader<Stdin>>,
    /// Whole words, between which all blanks are ASCII.
    pub text: String,
    pub cursor: usize,
    /// The number of the cursor's line.
    pub line: usize,
}

/// One `input!` locks once, as a lock for each word is slow.
#[cfg_attr(feature = "local", track_caller)]
pub fn lock() -> impl std::ops::DerefMut<Target = Words> {
    static WORDS: Mutex<Words> =
        Mutex::new(Words { stdin: None, text: String::new(), cursor: 0, line: 1 });
    #[cfg(feature = "local")]
    return crate::checks::Reading::lock(&WORDS);
    #[cfg(not(feature = "local"))]
    WORDS.lock().unwrap()
}

impl proconio::source::Source<io::Empty> for Words {
    fn next_token(&mut self) -> Option<&str> {
        self.has_word().then(|| self.take_word(0))
    }

    fn is_empty(&mut self) -> bool {
        !self.has_word()
    }
}

impl Words {
    pub fn has_word(&mut self) -> bool {
        while !self.skip_blanks() && self.read_more(PIECE).expect("cannot read the input") {}
        self.cursor < self.text.len()
    }

    /// The word at the cursor, of which `known` bytes are known to be no blanks.
    pub fn take_word(&mut self, known: usize) -> &str {
        let start: usize = self.cursor;
        let rest = self.text.as_bytes()[start + known..].iter();
        self.cursor += known + rest.take_while(|&&byte| !is_blank(byte)).count();
        &self.text[start..self.cursor]
    }

    /// Tells whether a word follows in the text.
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

    /// Waits for one line, or for its first `limit` bytes. A limit of `PIECE` cuts no word.
    /// It also takes the lines that have come with it, unless one is not text: that must fail in its turn.
    pub fn read_more(&mut self, limit: usize) -> io::Result<bool> {
        if let Some(flush) = FLUSH.get() {
            flush();
        }
        let stdin = self.stdin.get_or_insert_with(|| BufReader::with_capacity(1 << 16, stdin()));
        let mut line: Vec<u8> = Vec::new();
        while stdin.take(limit as u64).read_until(b'\n', &mut line)? == PIECE
            && !is_blank(line[line.len() - 1])
        {}
        let mut text = String::from_utf8(line).or(Err(io::ErrorKind::InvalidData))?;
        if text.ends_with('\n') {
            let end: usize = stdin.buffer().iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
            let others: &str = std::str::from_utf8(&stdin.buffer()[..end]).unwrap_or("");
            text += others;
            stdin.consume(others.len());
        }
        if !text.is_ascii() {
            text = text.replace(|c: char| c.is_whitespace() && c != '\n' || c == '\u{FEFF}', " ");
        }
        (self.text, self.cursor) = (text, 0);
        Ok(!self.text.is_empty())
    }
}

fn is_blank(byte: u8) -> bool {
    byte <= b' ' && char::from(byte).is_whitespace()
}
