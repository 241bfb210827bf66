//! Offers a paste to the cph-submit browser extension, which submits it from the user's browser.
//! The extension asks every 3 s, and clicks Submit itself, so a wrong offer costs a penalty.

mod link;

pub use link::Pages;

use crate::companion::http::{Connection, HttpRequest, Listener, Refusal, refuse};
use crate::paste::Paste;
use anyhow::{Context, Result};
use cf_project::{Edition, Snapshot};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const PORT: u16 = 27121;
const PATIENCE: Duration = Duration::from_secs(10);
pub const HOW_TO_GET: &str = "install the cph-submit extension for Firefox or Chrome, from \
    https://github.com/agrawal-d/cph-submit, and keep the browser open and logged in";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Fetched,
    /// The paste was no longer current when the extension asked, and was not handed over.
    Stale,
    NobodyAsked,
}

enum OfferEvent {
    Asked(Connection),
    Withdrawn,
}

/// Dropping it withdraws the offer, and waits until the port is closed.
pub struct Offer {
    events: Sender<OfferEvent>,
    /// It tells whether the offer was withdrawn before it came to an end.
    thread: Option<JoinHandle<bool>>,
}

impl Offer {
    /// Offers the paste while its `inputs` stay as they are. Unless the offer was withdrawn, `on_end` runs
    /// once the port is closed. It does so on another thread, and must not wait for the offer's owner.
    pub fn start(
        pages: &Pages,
        problem_name: &str,
        paste: &Paste,
        inputs: Snapshot,
        on_end: impl FnOnce(End) + Send + 'static,
    ) -> Result<Self> {
        let reply = serde_json::json!({
            "empty": false,
            "problemName": problem_name,
            "url": pages.problem,
            "sourceCode": paste.text,
            "languageId": match paste.edition { Edition::E2021 => 75, Edition::E2024 => 98 },
        });
        // Tests set it, so that they never offer a paste to a real browser.
        let port = std::env::var("CF_SUBMIT_PORT").map_or(Ok(PORT), |port| port.parse());
        let port: u16 = port.context("CF_SUBMIT_PORT is not a port")?;
        let (events, received) = mpsc::channel();
        let asks: Sender<OfferEvent> = events.clone();
        let serve = move |mut connection: Connection| match admit(&mut connection) {
            Ok(()) => _ = asks.send(OfferEvent::Asked(connection)),
            Err(refusal) => connection.reject(refusal),
        };
        let listener: Listener = Listener::bind(port, serve).with_context(|| {
            format!("another program, such as VS Code's CPH, holds the extension's port {port}")
        })?;
        let deadline: Instant = Instant::now() + PATIENCE;
        let thread = thread::spawn(move || {
            let end: End = loop {
                let left: Duration = deadline.saturating_duration_since(Instant::now());
                let connection: Connection = match received.recv_timeout(left) {
                    Err(_) => break End::NobodyAsked,
                    Ok(OfferEvent::Withdrawn) => return true,
                    Ok(OfferEvent::Asked(_)) if inputs.has_changed() => break End::Stale,
                    Ok(OfferEvent::Asked(connection)) => connection,
                };
                // That look reads files, and the offer may have been withdrawn meanwhile.
                if received.try_iter().any(|event| matches!(event, OfferEvent::Withdrawn)) {
                    return true;
                }
                if connection.respond("200 OK", "application/json", &reply.to_string()).is_ok() {
                    break End::Fetched;
                }
            };
            drop(listener);
            on_end(end);
            false
        });
        Ok(Self { events, thread: Some(thread) })
    }

    /// Tells whether the offer was still open.
    pub fn withdraw(&mut self) -> bool {
        let _ = self.events.send(OfferEvent::Withdrawn);
        self.thread.take().is_some_and(|thread| thread.join().unwrap_or(false))
    }
}

impl Drop for Offer {
    fn drop(&mut self) {
        self.withdraw();
    }
}

/// A web page can send the header only after a preflight, which is refused. The extension needs none.
fn admit(connection: &mut Connection) -> Result<(), Refusal> {
    let HttpRequest { method, path, headers } = connection.read_request()?;
    let has_header: bool = headers.get("cph-submit").is_some_and(|value| value == "true");
    if method == "GET" && path == "/getSubmit" && has_header && headers.contains_key("host") {
        return Ok(());
    }
    refuse("403 Forbidden", "it was not sent by the cph-submit extension")
}
