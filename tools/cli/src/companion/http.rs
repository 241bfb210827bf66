//! Just enough HTTP to take one bounded POST from the extension, and to refuse all else.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_BODY_BYTES: usize = 16 << 20;
const PATIENCE: Duration = Duration::from_secs(3);
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub struct Refusal {
    pub status: &'static str,
    pub reason: String,
}

impl Refusal {
    pub fn malformed(reason: impl Into<String>) -> Self {
        Self { status: "400 Bad Request", reason: reason.into() }
    }
}

fn refuse<T>(status: &'static str, reason: &str) -> Result<T, Refusal> {
    Err(Refusal { status, reason: reason.to_owned() })
}

/// Reads a request's body. It is `None` for a connection that was opened and never used.
pub fn read_body(stream: &mut TcpStream) -> Result<Option<Vec<u8>>, Refusal> {
    let deadline = Instant::now() + PATIENCE;
    let mut bytes = Vec::new();
    let (start, length) = loop {
        match read_more(stream, &mut bytes, deadline) {
            Err(_) if bytes.is_empty() => return Ok(None),
            read => read?,
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request
            .parse(&bytes)
            .map_err(|error| Refusal::malformed(format!("it is not HTTP: {error}")))?
        {
            httparse::Status::Complete(start) => break (start, admit(&request, stream)?),
            _ if bytes.len() > MAX_HEAD_BYTES => {
                return Err(Refusal::malformed("its headers are over 16 KB"));
            }
            _ => {}
        }
    };
    while bytes.len() < start + length {
        read_more(stream, &mut bytes, deadline)?;
    }
    Ok(Some(bytes[start..start + length].to_vec()))
}

/// Checks the headers, and returns the body's length.
fn admit(request: &httparse::Request, stream: &mut TcpStream) -> Result<usize, Refusal> {
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase())
    };
    // A browser always names the page that posts, and a page cannot change that.
    let is_page = header("origin")
        .is_some_and(|origin| !EXTENSION_SCHEMES.iter().any(|s| origin.starts_with(s)));
    let is_local = |host: String| {
        let name = host
            .rsplit_once(':')
            .filter(|(_, port)| !port.ends_with(']'))
            .map_or(&*host, |(name, _)| name);
        matches!(name, "localhost" | "127.0.0.1" | "[::1]")
    };
    if is_page || !header("host").is_none_or(is_local) {
        return refuse("403 Forbidden", "it was sent by a web page, not by the extension");
    }
    if request.method != Some("POST") {
        return refuse("405 Method Not Allowed", "it is not a POST");
    }
    if !header("content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        return refuse("415 Unsupported Media Type", "its Content-Type is not application/json");
    }
    match header("content-length").and_then(|length| length.parse::<u128>().ok()) {
        None => refuse("411 Length Required", "it has no valid Content-Length"),
        Some(length) if length > MAX_BODY_BYTES as u128 => {
            refuse("413 Content Too Large", "its body is over 16 MB")
        }
        Some(length) => {
            if header("expect").is_some() {
                let _ = stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
            }
            Ok(length as usize)
        }
    }
}

fn read_more(
    stream: &mut TcpStream,
    bytes: &mut Vec<u8>,
    deadline: Instant,
) -> Result<(), Refusal> {
    let mut chunk = [0; 16 << 10];
    let left = deadline.saturating_duration_since(Instant::now());
    match stream.set_read_timeout(Some(left)).and_then(|()| stream.read(&mut chunk)) {
        Ok(0) => Err(Refusal::malformed("it was cut off")),
        Ok(count) => {
            bytes.extend_from_slice(&chunk[..count]);
            Ok(())
        }
        Err(_) => refuse("408 Request Timeout", "it did not arrive whole within 3 s"),
    }
}

pub fn respond(stream: &mut TcpStream, status: &str, message: &str) -> io::Result<()> {
    let head =
        format!("Content-Type: text/plain; charset=utf-8\r\nContent-Length: {}", message.len() + 1);
    stream.write_all(
        format!("HTTP/1.1 {status}\r\n{head}\r\nConnection: close\r\n\r\n{message}\n").as_bytes(),
    )?;
    stream.shutdown(Shutdown::Write)
}

/// Discards what the sender still has to say. Closing on unread data could destroy the response.
pub fn linger(stream: &mut TcpStream) {
    let (deadline, mut ignored) = (Instant::now() + PATIENCE, Vec::new());
    while read_more(stream, &mut ignored, deadline).is_ok() {
        ignored.clear();
    }
}
