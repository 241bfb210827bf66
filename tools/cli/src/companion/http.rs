//! Just enough HTTP to serve a browser extension on this machine, and to refuse all else.

use std::collections::HashMap;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 16 << 10;
const PATIENCE: Duration = Duration::from_secs(3);
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];
pub const BAD_REQUEST: &str = "400 Bad Request";

/// A status, and its reason.
pub struct Refusal(pub &'static str, pub String);

pub fn refuse<T>(status: &'static str, reason: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal(status, reason.into()))
}

/// Holds a port on the loopback addresses, until it is dropped.
pub struct Listener {
    pub port: u16,
    is_open: Arc<AtomicBool>,
    threads: Vec<(SocketAddr, JoinHandle<()>)>,
}

impl Listener {
    /// Serves each connection on a thread of its own, so that a slow one holds up no other.
    pub fn bind(
        port: u16,
        serve: impl Fn(Connection) + Clone + Send + 'static,
    ) -> io::Result<Self> {
        // `localhost` may mean either address, so a port is free only if it is free on both.
        let four = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port: u16 = four.local_addr()?.port();
        let six: Option<TcpListener> = match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => return Err(error),
            unless_no_ipv6 => unless_no_ipv6.ok(),
        };
        let mut listener = Self { port, is_open: Arc::new(true.into()), threads: Vec::new() };
        for socket in six.into_iter().chain([four]) {
            let address: SocketAddr = socket.local_addr()?;
            let (is_open, serve) = (listener.is_open.clone(), serve.clone());
            let accept = move || {
                for stream in socket.incoming().take_while(|_| is_open.load(SeqCst)).flatten() {
                    let (serve, deadline) = (serve.clone(), Instant::now() + PATIENCE);
                    let mut connection = Connection { stream, unread: Vec::new(), deadline };
                    // A browser may open a connection and never use it.
                    let serve_if_used = move || connection.read_more().map(|()| serve(connection));
                    let _ = thread::Builder::new().spawn(serve_if_used);
                }
            };
            listener.threads.push((address, thread::spawn(accept)));
        }
        Ok(listener)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.is_open.store(false, SeqCst);
        for (address, thread) in self.threads.drain(..) {
            // Only a connection wakes a thread that waits for one.
            let _ = TcpStream::connect_timeout(&address, PATIENCE).map(|_waker| thread.join());
        }
    }
}

pub struct Connection {
    stream: TcpStream,
    unread: Vec<u8>,
    deadline: Instant,
}

/// A request, without its body. The headers' names and values are in lower case.
pub struct HttpRequest {
    pub method: String,
    pub path: String,
    pub headers: HashMap<String, String>,
}

impl Connection {
    /// Reads up to the body. A request from a web page is refused.
    pub fn read_request(&mut self) -> Result<HttpRequest, Refusal> {
        loop {
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut parsed = httparse::Request::new(&mut headers);
            match parsed.parse(&self.unread) {
                Err(error) => return refuse(BAD_REQUEST, format!("it is not HTTP: {error}")),
                Ok(httparse::Status::Complete(length)) => {
                    let request: HttpRequest = admit(&parsed)?;
                    self.unread.drain(..length);
                    return Ok(request);
                }
                _ if self.unread.len() <= MAX_HEAD_BYTES => self.read_more()?,
                _ => return refuse(BAD_REQUEST, "its headers are over 16 KB"),
            }
        }
    }

    pub fn read_body(&mut self, length: usize) -> Result<&[u8], Refusal> {
        while self.unread.len() < length {
            self.read_more()?;
        }
        Ok(&self.unread[..length])
    }

    /// There is no CORS header, so a browser shows the reply to no web page.
    pub fn respond(mut self, status: &str, content_type: &str, body: &str) -> io::Result<()> {
        let response: String = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}; charset=utf-8\r\n\
             Content-Length: {}\r\nConnection: close\r\n\r\n{body}\n",
            body.len() + 1
        );
        self.stream.set_write_timeout(Some(PATIENCE))?;
        self.stream.write_all(response.as_bytes())?;
        let _ = self.stream.shutdown(Shutdown::Write);
        // Closing on unread data could destroy the response, so the rest is read and discarded.
        self.deadline = Instant::now() + PATIENCE;
        let _ = thread::Builder::new().spawn(move || {
            while self.read_more().is_ok() {
                self.unread.clear();
            }
        });
        Ok(())
    }

    pub fn reject(self, Refusal(status, reason): Refusal) {
        let _ = self.respond(status, "text/plain", &format!("refused: {reason}"));
    }

    fn read_more(&mut self) -> Result<(), Refusal> {
        let mut chunk = [0; 16 << 10];
        let left: Duration = self.deadline.saturating_duration_since(Instant::now());
        match self.stream.set_read_timeout(Some(left)).and_then(|()| self.stream.read(&mut chunk)) {
            Ok(0) => return refuse(BAD_REQUEST, "it was cut off"),
            Ok(count) => self.unread.extend(&chunk[..count]),
            Err(_) => return refuse("408 Request Timeout", "it did not arrive whole within 3 s"),
        }
        Ok(())
    }
}

/// A page cannot change `Origin`, nor the `Host` of a name of its own that leads to this machine.
fn admit(parsed: &httparse::Request) -> Result<HttpRequest, Refusal> {
    let lower = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_lowercase();
    let headers: HashMap<String, String> =
        parsed.headers.iter().map(|h| (h.name.to_lowercase(), lower(h.value))).collect();
    let is_extension = |origin: &String| EXTENSION_SCHEMES.iter().any(|s| origin.starts_with(s));
    let is_local = |host: &String| {
        let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        matches!(with_port.map_or(&**host, |(name, _)| name), "localhost" | "127.0.0.1" | "[::1]")
    };
    if !headers.get("origin").is_none_or(is_extension) || !headers.get("host").is_none_or(is_local)
    {
        return refuse("403 Forbidden", "it was sent by a web page, not by the extension");
    }
    let [method, path] = [parsed.method, parsed.path].map(|part| part.unwrap_or_default().into());
    Ok(HttpRequest { method, path, headers })
}
