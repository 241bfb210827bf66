//! Standard input as an editor saved it, turned into what a judge sends: UTF-8 with LF.
//! It stands in for `std::io::Stdin` under cargo.

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use std::io::{self, BufRead, BufReader, Read};

pub struct Stdin {
    bytes: BufReader<io::Stdin>,
    /// `None` once the text has ended.
    decoder: Option<Decoder>,
    after_cr: bool,
}

pub fn stdin() -> Stdin {
    // Not a power of two like the reader's own: some CPUs copy slowly between two such buffers.
    let bytes = BufReader::with_capacity(50_000, io::stdin());
    Stdin { bytes, decoder: Some(UTF_8.new_decoder()), after_cr: false }
}

impl Read for Stdin {
    /// `text` must have room for two characters, as a `BufReader`'s buffer does.
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        let (mut length, room): (usize, usize) = (0, text.len() - 1);
        while let (0, Some(decoder)) = (length, &mut self.decoder) {
            let bytes: &[u8] = self.bytes.fill_buf()?;
            let mut is_last: bool = bytes.is_empty();
            let (result, read, mut written) =
                decoder.decode_to_utf8_without_replacement(bytes, &mut text[..room], is_last);
            self.bytes.consume(read);
            if let DecoderResult::Malformed(..) = result {
                // No UTF-8 has this byte, so its own line fails, and only once that is read.
                (text[written], written, is_last) = (0xFF, written + 1, true);
            }
            self.decoder = self.decoder.take().filter(|_| !is_last);
            length = with_lf(&mut text[..written], &mut self.after_cr);
        }
        Ok(length)
    }
}

/// Gives the text's new length. A CR ends its line at once, as to wait for an LF could block an
/// interactive program. If the LF then comes, it is dropped.
fn with_lf(text: &mut [u8], after_cr: &mut bool) -> usize {
    if !*after_cr && !text.contains(&b'\r') {
        return text.len();
    }
    let mut length: usize = 0;
    for i in 0..text.len() {
        let is_dropped: bool = *after_cr && text[i] == b'\n';
        *after_cr = text[i] == b'\r';
        text[length] = if *after_cr { b'\n' } else { text[i] };
        length += usize::from(!is_dropped);
    }
    length
}
