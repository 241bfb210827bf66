//! The command line's platform code: puts text on the clipboard so that it outlives the command.

pub use system::{copy, hold};

pub const HOLD_COMMAND: &str = "hold-clipboard";

/// X11 keeps no clipboard: the program that copied must stay to hand the text out. A background
/// process does that, and ends when something else is copied.
#[cfg(all(unix, not(target_os = "macos")))]
mod system {
    use anyhow::{Result, ensure};
    use arboard::{Clipboard, SetExtLinux};
    use std::env;
    use std::io::{self, BufRead, BufReader, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    const READY: &str = "ready";

    pub fn copy(text: &str) -> Result<()> {
        let has_display = env::var_os("DISPLAY").is_some_and(|display| !display.is_empty());
        ensure!(has_display, "there is no X11 or XWayland display (DISPLAY is not set)");
        let mut command = Command::new(env::current_exe()?);
        command.arg(super::HOLD_COMMAND).current_dir("/").process_group(0);
        let mut holder =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        holder.stdin.take().map(|mut stdin| stdin.write_all(text.as_bytes())).transpose()?;
        let reply = holder.stderr.take().and_then(|stderr| BufReader::new(stderr).lines().next());
        let reply = reply.transpose()?.unwrap_or_default();
        ensure!(reply == READY, "{}", reply.trim_start_matches("error: "));
        Ok(())
    }

    pub fn hold() -> Result<()> {
        let text = io::read_to_string(io::stdin())?;
        let mut clipboard = Clipboard::new()?;
        clipboard.set_text(&text)?;
        writeln!(io::stderr(), "{READY}")?;
        Ok(clipboard.set().wait().text(text)?)
    }
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
mod system {
    use anyhow::{Result, bail};

    pub fn copy(text: &str) -> Result<()> {
        Ok(arboard::Clipboard::new()?.set_text(text)?)
    }

    pub fn hold() -> Result<()> {
        bail!("this system keeps the clipboard itself")
    }
}
