//! Reading text files as editors save them, and shortening text for display.

use anyhow::{Context, Result};
use std::path::Path;

/// Reads UTF-8, or UTF-16 with a byte-order mark. The mark is dropped and line ends are kept.
pub fn read(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    decode(bytes).with_context(|| format!("{} is not UTF-8 or UTF-16 text", path.display()))
}

fn decode(bytes: Vec<u8>) -> Option<String> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| match rest.as_chunks() {
        (pairs, []) => {
            char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect()
        }
        _ => None,
    };
    match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => String::from_utf8(rest.to_vec()).ok(),
        _ => String::from_utf8(bytes).ok(),
    }
}

/// Turns CRLF and CR line ends into LF.
pub fn with_lf(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

pub(crate) fn ending_in_newline(text: String) -> String {
    if text.ends_with('\n') { text } else { text + "\n" }
}

/// One line that is safe to show: short, and with no control characters for the terminal to obey.
pub fn clip(line: &str) -> String {
    const WIDTH: usize = 120;
    let mut shown = String::new();
    for (index, c) in line.chars().enumerate() {
        if index == WIDTH {
            return shown + "...";
        } else if c.is_control() && c != '\t' {
            shown.extend(c.escape_debug());
        } else {
            shown.push(c);
        }
    }
    shown
}
