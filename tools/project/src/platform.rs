//! What differs between Linux, macOS and Windows when programs are built and files are named.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;
use std::time::SystemTime;

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// The linker flag for the size of the stack, on systems that fix it when linking.
pub fn stack_link_arg(bytes: u64) -> Option<String> {
    cfg!(target_env = "msvc").then(|| format!("/STACK:{bytes:#x}")).or(gnu_stack_link_arg(bytes))
}

/// The same for g++ and clang++. Apple's linker takes whole pages, and on ARM at most 512 MB.
pub fn gnu_stack_link_arg(bytes: u64) -> Option<String> {
    match std::env::consts::OS {
        "windows" => Some(format!("-Wl,--stack,{bytes:#x}")),
        "macos" => Some(format!("-Wl,-stack_size,{:#x}", bytes.min(512 << 20) & !0x3FFF)),
        _ => None,
    }
}

#[cfg(unix)]
pub fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"))
}

/// When a file last changed in any way. No program can set this back.
#[cfg(unix)]
pub fn change_time(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let (seconds, nanos) = (metadata.ctime().try_into(), metadata.ctime_nsec().try_into());
    SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds.ok()?, nanos.ok()?))
}

/// Windows keeps such a time, but std does not give it out. This one tells of a file that was replaced.
#[cfg(not(unix))]
pub fn change_time(metadata: &Metadata) -> Option<SystemTime> {
    metadata.created().ok()
}

/// Linux gets a link: a file that was just written may be too busy to run, and builds replace files
/// instead of changing them. macOS may kill a program that is run through a fresh link, and on Windows a
/// running link would block the next build.
pub fn copy_program(from: &Path, to: &Path) -> io::Result<()> {
    if cfg!(target_os = "linux") && fs::hard_link(from, to).is_ok() {
        return Ok(());
    }
    fs::copy(from, to).map(drop)
}

/// Whether a name means one ordinary file in the current folder, on every system.
pub fn is_plain_file_name(name: &str) -> bool {
    let stem: String = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = matches!(stem.strip_suffix(|c: char| c.is_ascii_digit()), Some("com" | "lpt"));
    let is_device = is_port || ["con", "conin$", "conout$", "prn", "aux", "nul"].contains(&&*stem);
    let is_forbidden = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    (1..=255).contains(&name.len())
        && !is_device
        && !name.contains(is_forbidden)
        && !name.ends_with(['.', ' '])
}
