//! The judge's side: a referee's process.

use super::{REPLY_MARK, RoleRequest};
use cf_project::{Fault, Ruling};
use serde::de::DeserializeOwned;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

const MARK_START: u8 = REPLY_MARK.as_bytes()[0];

pub struct RefereeProcess(Child);

impl RefereeProcess {
    pub fn start(path: &Path) -> Ruling<Self> {
        let child = Command::new(path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        child.map(Self).map_err(Fault::of_referee)
    }

    /// After a fault, the process is of no more use.
    pub fn ask<T: DeserializeOwned>(&mut self, request: &RoleRequest) -> Ruling<T> {
        self.exchange(request).unwrap_or_else(|error| {
            let status = self.0.wait().map(|status| format!(" ({status})")).unwrap_or_default();
            Err(Fault::of_referee(format!("{error}{status}")))
        })
    }

    fn exchange<T: DeserializeOwned>(&mut self, request: &RoleRequest) -> io::Result<T> {
        let Child { stdin: Some(stdin), stdout: Some(stdout), .. } = &mut self.0 else {
            unreachable!("both streams are piped");
        };
        if stdin.write_all((serde_json::to_string(request)? + "\n").as_bytes()).is_ok() {
            let mut stdout = BufReader::new(stdout);
            // What the referee prints itself is never held, since it may have no end.
            while stdout.skip_until(MARK_START)? > 0 {
                let mut line: Vec<u8> = vec![MARK_START];
                stdout.read_until(b'\n', &mut line)?;
                if let Some((_, json)) = String::from_utf8_lossy(&line).split_once(REPLY_MARK) {
                    return Ok(serde_json::from_str(json)?);
                }
            }
        }
        Err(io::Error::other("it ended without a ruling"))
    }
}

impl Drop for RefereeProcess {
    /// The referee exits when its input closes, which `wait` does first.
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
