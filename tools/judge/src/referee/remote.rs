//! The judge's side: a referee's process, started when it is first needed and again after it fails.

use super::{REPLY_MARK, Request};
use crate::Role;
use cf_project::{Fault, Ruling};
use serde::de::DeserializeOwned;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

const MARK_START: u8 = REPLY_MARK.as_bytes()[0];

pub struct RefereeProcess {
    path: PathBuf,
    process: Option<Child>,
    roles: Option<Vec<Role>>,
}

impl RefereeProcess {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), process: None, roles: None }
    }

    pub fn roles(&mut self) -> Ruling<Vec<Role>> {
        let roles = self.roles.clone().map_or_else(|| self.ask(&Request::Describe), Ok)?;
        Ok(self.roles.insert(roles).clone())
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: &Request) -> Ruling<T> {
        let reply = self.exchange(request).and_then(|json| Ok(serde_json::from_str(&json)?));
        let ruling: Ruling<T> = reply.unwrap_or_else(|error| {
            let status = self.stop().map(|status| format!(" ({status})")).unwrap_or_default();
            Err(Fault::of_referee(format!("{error}{status}")))
        });
        if ruling.is_err() {
            self.stop();
        }
        ruling
    }

    /// The JSON of the reply.
    fn exchange(&mut self, request: &Request) -> io::Result<String> {
        let process = match &mut self.process {
            Some(process) => process,
            none => none.insert(
                Command::new(&self.path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?,
            ),
        };
        let (Some(stdin), Some(stdout)) = (&mut process.stdin, &mut process.stdout) else {
            unreachable!("both streams are piped");
        };
        if stdin.write_all((serde_json::to_string(request)? + "\n").as_bytes()).is_ok() {
            let mut stdout = BufReader::new(stdout);
            // What the referee prints itself is never held, since it may have no end.
            while stdout.skip_until(MARK_START)? > 0 {
                let mut line: Vec<u8> = vec![MARK_START];
                stdout.read_until(b'\n', &mut line)?;
                if let Some((_, json)) = String::from_utf8_lossy(&line).split_once(REPLY_MARK) {
                    return Ok(json.to_owned());
                }
            }
        }
        Err(io::Error::other("it ended without a ruling"))
    }

    /// The referee exits when its input closes, which `wait` does first.
    fn stop(&mut self) -> Option<std::process::ExitStatus> {
        self.process.take()?.wait().ok()
    }
}

impl Drop for RefereeProcess {
    fn drop(&mut self) {
        self.stop();
    }
}
