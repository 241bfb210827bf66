//! What differs between systems for the commands.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Starts a program that Ctrl-C in this terminal does not end.
pub fn start_detached(program: &OsStr, argument: &Path) -> io::Result<Child> {
    let start = |ending: &str| {
        let name: OsString = [program, ending.as_ref()].into_iter().collect();
        let mut command = Command::new(name);
        command.arg(argument).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        detach(&mut command).spawn()
    };
    // On Windows `code` is `code.cmd`, and std looks only for an `.exe`.
    let scripts: &[&str] = if cfg!(windows) { &[".cmd", ".bat"] } else { &[] };
    start("").or_else(|error| scripts.iter().find_map(|ending| start(ending).ok()).ok_or(error))
}

/// The running program. On Linux this path holds even after `cargo clean` has removed its file.
pub fn own_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// Gives the program a process group of its own.
pub fn detach(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x200); // NEW_PROCESS_GROUP
    command
}

/// Makes a symbolic link with the same target as another.
pub fn copy_link(link: &Path, new: &Path) -> io::Result<()> {
    #[cfg(unix)]
    let make = std::os::unix::fs::symlink;
    #[cfg(windows)]
    let make = match link.is_dir() {
        true => std::os::windows::fs::symlink_dir,
        false => std::os::windows::fs::symlink_file,
    };
    make(link.read_link()?, new)
}

/// In a background job, reading the terminal stops the whole process. After this call the calling
/// thread gets an error instead.
pub fn let_background_reads_fail() {
    // SAFETY: the set is initialised before it is used, and the old mask may be null.
    #[cfg(unix)]
    unsafe {
        let mut signals: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGTTIN);
        libc::pthread_sigmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
    }
}
