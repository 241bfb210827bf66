//! Listens for Competitive Companion, and hands over each problem as it arrives.

use super::Task;
use super::http::{BAD_REQUEST, Connection, Listener, Refusal, Request, refuse};
use anyhow::{Context, Result};
use cf_project::text::clip;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

/// The extension posts to all of these, by its `src/hosts/hosts.ts`. An editor may hold some.
/// It posts to 27121 too, which is left free for submitting.
const DEFAULT_PORTS: [u16; 6] = [1327, 4244, 6174, 10042, 10043, 10045];
const MAX_BODY_BYTES: u128 = 16 << 20;

/// A problem, or why a request was refused.
pub type Delivery = Result<(Task, Reply), String>;

pub struct Server {
    listener: Listener,
    deliveries: Receiver<Delivery>,
}

pub struct Reply(Connection);

impl Server {
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let (sender, deliveries) = mpsc::channel();
        let serve = move |connection: Connection| receive(connection, &sender);
        let bind = |port: u16| Listener::bind(port, serve.clone());
        let listener: Listener = match port {
            Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
            None => DEFAULT_PORTS.into_iter().find_map(|port| bind(port).ok()).context(
                "all of the extension's ports are taken; add one in its settings and pass it with --port",
            )?,
        };
        Ok(Self { listener, deliveries })
    }

    pub fn invitation(&self) -> String {
        let click: &str = "click Competitive Companion's plus on a problem or contest";
        format!("listening on localhost:{}; {click}", self.listener.port)
    }

    pub fn next(&self, timeout: Option<Duration>) -> Option<Delivery> {
        self.deliveries.recv_timeout(timeout.unwrap_or(Duration::MAX)).ok()
    }
}

impl Reply {
    /// The extension may have stopped waiting, so a failure to reply is of no concern.
    pub fn send<T>(self, imported: &Result<T>) {
        let _ = match imported {
            Ok(_) => self.0.respond("200 OK", "text/plain", "imported"),
            Err(error) => self.0.respond("409 Conflict", "text/plain", &format!("{error:#}")),
        };
    }
}

fn receive(mut connection: Connection, deliveries: &Sender<Delivery>) {
    match connection.is_used().then(|| read_task(&mut connection)) {
        None => {}
        Some(Ok(task)) => _ = deliveries.send(Ok((task, Reply(connection)))),
        Some(Err(Refusal(status, reason))) => {
            let _ = deliveries.send(Err(reason.clone()));
            connection.reject(Refusal(status, reason));
        }
    }
}

fn read_task(connection: &mut Connection) -> Result<Task, Refusal> {
    let request: Request = connection.read_request()?;
    if request.method != "POST" {
        return refuse("405 Method Not Allowed", "it is not a POST");
    }
    if !request.headers.get("content-type").is_some_and(|t| t.starts_with("application/json")) {
        return refuse("415 Unsupported Media Type", "its Content-Type is not application/json");
    }
    let body: &[u8] = match request.headers.get("content-length").and_then(|n| n.parse().ok()) {
        Some(length @ ..=MAX_BODY_BYTES) => connection.read_body(&request, length as usize)?,
        Some(_) => return refuse("413 Content Too Large", "its body is over 16 MB"),
        None => return refuse("411 Length Required", "it has no valid Content-Length"),
    };
    let task: Result<Task, String> = match encoding_rs::UTF_8.decode(body) {
        (text, _, false) => serde_json::from_str(&text).map_err(|error| clip(&error.to_string())),
        _malformed => Err("it is not UTF-8 text".to_owned()),
    };
    task.or_else(|cause| refuse(BAD_REQUEST, format!("its body is not a problem: {cause}")))
}
