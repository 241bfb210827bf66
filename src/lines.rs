//! Standard input as lines of text, in any of the encodings and line ends that editors write.

use std::io::{self, BufRead, BufReader, Read, Stdin};

const MAX_LINE_BYTES: usize = 16 << 20;
const TOO_LONG: &str = "the line is longer than 16 MB";
const NOT_TEXT: &str = "expected text, found bytes that are not UTF-8 or UTF-16";
const UNREADABLE: &str = "the input cannot be read";

type Line = Result<String, &'static str>;

pub struct Lines {
    stdin: BufReader<Stdin>,
    utf16: Option<fn([u8; 2]) -> u16>,
    after_cr: bool,
}

impl Lines {
    pub fn new() -> Self {
        let mut stdin = BufReader::with_capacity(1 << 16, io::stdin());
        // UTF-8 never holds these bytes, so the first byte of a mark tells the encoding.
        let utf16: Option<fn([u8; 2]) -> u16> = match stdin.fill_buf() {
            Ok([0xFF, ..]) => Some(u16::from_le_bytes),
            Ok([0xFE, ..]) => Some(u16::from_be_bytes),
            _ => None,
        };
        Lines { stdin, utf16, after_cr: false }
    }

    /// The next line with its line end, or an empty string at the end of input.
    pub fn read(&mut self) -> Line {
        let line = match self.utf16 {
            None => self.read_utf8()?,
            Some(decode) => self.read_utf16(decode)?,
        };
        // The LF of a CRLF is skipped late: to look for it early could block an interactive program.
        let after_cr = std::mem::replace(&mut self.after_cr, line.ends_with('\r'));
        if after_cr && line == "\n" {
            return self.read();
        }
        Ok(line)
    }

    fn read_utf8(&mut self) -> Line {
        let mut bytes = Vec::new();
        while bytes.len() <= MAX_LINE_BYTES {
            let buffer = self.stdin.fill_buf().map_err(|_| UNREADABLE)?;
            let end = find_line_end(buffer);
            let taken = end.map_or(buffer.len(), |end| end + 1);
            bytes.extend_from_slice(&buffer[..taken]);
            self.stdin.consume(taken);
            if end.is_some() || taken == 0 {
                return String::from_utf8(bytes).map_err(|_| NOT_TEXT);
            }
        }
        Err(TOO_LONG)
    }

    fn read_utf16(&mut self, decode: fn([u8; 2]) -> u16) -> Line {
        let mut units = Vec::new();
        while !matches!(units.last(), Some(0x0A | 0x0D))
            && !self.stdin.fill_buf().map_err(|_| UNREADABLE)?.is_empty()
        {
            let mut pair = [0; 2];
            self.stdin.read_exact(&mut pair).map_err(|_| NOT_TEXT)?;
            units.push(decode(pair));
            if 2 * units.len() > MAX_LINE_BYTES {
                return Err(TOO_LONG);
            }
        }
        String::from_utf16(&units).map_err(|_| NOT_TEXT)
    }
}

fn find_line_end(bytes: &[u8]) -> Option<usize> {
    // Skips blocks without control characters. A minimum has no early exit, so it is vectorised.
    let is_plain =
        |block: &&[u8]| block.iter().fold(u8::MAX, |least, &byte| least.min(byte)) > b'\r';
    let start = 128 * bytes.chunks_exact(128).take_while(is_plain).count();
    Some(start + bytes[start..].iter().position(|byte| matches!(byte, b'\n' | b'\r'))?)
}
