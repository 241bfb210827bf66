//! The end of a stream, and of what passed between a referee and a solution.

/// How much of the end is kept.
pub const BYTES_KEPT: usize = 1 << 20;

#[derive(Default)]
pub struct Tail {
    kept: Vec<u8>,
    pub total_bytes: usize,
}

impl Tail {
    pub fn push(&mut self, bytes: &[u8]) {
        self.total_bytes += bytes.len();
        self.kept.extend_from_slice(end(bytes));
        if self.kept.len() > 2 * BYTES_KEPT {
            self.kept.drain(..self.kept.len() - BYTES_KEPT);
        }
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(end(&self.kept)).into_owned()
    }
}

fn end(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.len().saturating_sub(BYTES_KEPT)..]
}

#[derive(Default)]
pub struct Transcript {
    tail: Tail,
    /// Who is in the middle of a line.
    speaking: Option<&'static str>,
}

impl Transcript {
    pub const RESTART: &str = "   judge: (starts the solution again)\n";

    pub fn record(&mut self, speaker: &'static str, bytes: &[u8]) {
        for line in end(bytes).split_inclusive(|&byte| byte == b'\n') {
            if self.speaking != Some(speaker) {
                self.end_line();
                self.tail.push(format!("{speaker:>8}: ").as_bytes());
            }
            self.tail.push(line);
            self.speaking = (!line.ends_with(b"\n")).then_some(speaker);
        }
    }

    pub fn into_text(mut self) -> String {
        self.end_line();
        self.tail.text()
    }

    fn end_line(&mut self) {
        if self.speaking.take().is_some() {
            self.tail.push(b" (with no line end)\n");
        }
    }
}
