//! Tells a failure of the machine from a fault in the code.

use std::fmt::{self, Display};

/// The machine failed and the code did not: no rustc or linker, a full disk, or a folder that
/// cannot be written to.
#[derive(Debug)]
pub struct MachineFault(pub String);

impl MachineFault {
    pub(crate) fn of(action: impl Display, cause: impl Display) -> Self {
        Self(format!("cannot {action}: {cause}"))
    }
}

impl Display for MachineFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for MachineFault {}

/// Whether a message of rustc, cargo or the linker is about the machine.
pub(crate) fn blames_machine(message: &str) -> bool {
    const SIGNS: [&str; 14] = [
        "os error",
        "no space left",
        "not enough space",
        "insufficient disk space",
        "quota exceeded",
        "file too large",
        "file size limit",
        "read-only file system",
        "permission denied",
        "output stream",
        "error: linker `",
        "exec the linker",
        "cannot find 'ld'",
        "signal",
    ];
    let message: String = message.to_lowercase();
    SIGNS.iter().any(|sign| message.contains(sign))
}
