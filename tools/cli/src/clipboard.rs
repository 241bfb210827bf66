//! Puts a paste on the clipboard so that it outlives the command, and takes it off again.

use anyhow::{Context, Result, ensure};
use arboard::Clipboard;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, sync::mpsc, thread};

pub const HOLD_COMMAND: &str = "hold-clipboard";
const READY: &str = "ready";

/// Fails if there is no clipboard.
pub fn check() -> Result<()> {
    if !is_wsl() && !cfg!(any(windows, target_os = "macos")) {
        let has_display: bool = env::var_os("DISPLAY").is_some_and(|display| !display.is_empty());
        ensure!(has_display, "there is no X11 or XWayland display (DISPLAY is not set)");
        Clipboard::new()?;
    }
    Ok(())
}

pub fn copy(text: &str) -> Result<()> {
    if is_wsl() {
        // It would read UTF-8 in the console's code page, and keep a byte-order mark in the text.
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        ensure!(start(Command::new("clip.exe"), &utf16)?.wait()?.success(), "clip.exe failed");
    } else if cfg!(any(windows, target_os = "macos")) {
        Clipboard::new()?.set_text(text)?;
    } else {
        check()?;
        let mut command = Command::new(crate::platform::own_program()?);
        crate::platform::detach(command.arg(HOLD_COMMAND).current_dir("/"));
        let mut holder: Child = start(command, text.as_bytes())?;
        let reply = holder.stderr.take().and_then(|stderr| BufReader::new(stderr).lines().next());
        thread::spawn(move || holder.wait());
        let reply: String = reply.transpose()?.unwrap_or_default();
        ensure!(reply == READY, "{}", reply.trim_start_matches("error: "));
    }
    Ok(())
}

/// Empties the clipboard if it holds a paste. With no clipboard, there is nothing to do.
pub fn withdraw() -> Result<()> {
    // The program that copied last is asked for the text, and may be frozen. PowerShell starts slowly.
    let patience = Duration::from_secs(if is_wsl() { 5 } else { 1 });
    let (sender, answer) = mpsc::channel();
    thread::spawn(move || sender.send(read()));
    let held = answer.recv_timeout(patience).ok().context("the clipboard does not answer")?;
    // A clipboard manager would refill a clipboard that has no owner, so empty text takes its place.
    if held.is_ok_and(|text| cf_bundler::is_paste(&text)) { copy("") } else { Ok(()) }
}

/// X11 keeps no clipboard: the program that copied must stay to hand the text out. This background
/// process does that, and ends when something else is copied.
pub fn hold() -> Result<()> {
    let text: String = io::read_to_string(io::stdin())?;
    let mut clipboard = Clipboard::new()?;
    clipboard.set_text(&text)?;
    let mut is_held = || clipboard.get_text().is_ok_and(|held| held == text);
    ensure!(is_held(), "another program took the clipboard");
    writeln!(io::stderr(), "{READY}")?;
    while is_held() {
        thread::sleep(Duration::from_secs(1));
    }
    Ok(())
}

fn read() -> Result<String> {
    if !is_wsl() {
        return Ok(Clipboard::new()?.get_text()?);
    }
    let arguments = ["-NoProfile", "-NonInteractive", "-Command", "Get-Clipboard -Raw"];
    let text: Vec<u8> = Command::new("powershell.exe").args(arguments).output()?.stdout;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Whether this is WSL, with Windows' programs within reach.
fn is_wsl() -> bool {
    let path = env::var_os("WSL_DISTRO_NAME").and(env::var_os("PATH"));
    path.is_some_and(|path| env::split_paths(&path).any(|folder| folder.join("clip.exe").exists()))
}

fn start(mut command: Command, input: &[u8]) -> io::Result<Child> {
    let mut child: Child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    child.stdin.take().map(|mut stdin| stdin.write_all(input)).transpose()?;
    Ok(child)
}
