//! The keeper: a small process between the judge and a solution, on Unix.
//!
//! A child's peak memory starts at its parent's, so the judge cannot be the parent. The keeper also
//! outlives the judge: when its socket closes, for whatever reason, it ends the solution and all that
//! the solution started.
//!
//! It is the judge's own executable, started again and taken over before `main`. That way every test,
//! referee and command has a keeper without a second binary to build and find.

use std::io::{self, Read, Write};
use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::{net::UnixStream, process::CommandExt};
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// The environment variable that holds the keeper's [`Orders`] as JSON.
pub const ORDERS: &str = "CF_JUDGE_KEEPER";
/// The socket to the judge, the solution, and its arguments.
pub type Orders = (RawFd, PathBuf, Vec<String>);

const STACK_BYTES: libc::rlim_t = 256 << 20;

#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = take_over;

extern "C" fn take_over() {
    if let Ok(orders) = std::env::var(ORDERS) {
        let kept = serde_json::from_str(&orders).map_err(io::Error::from).and_then(keep);
        // SAFETY: ends the process; `main` must not run.
        unsafe { libc::_exit(kept.is_err().into()) }
    }
}

/// Sends the solution's process id, or minus the error number. When the solution has ended, sends its
/// wait status, its CPU time in microseconds and its peak memory in bytes.
fn keep((socket, path, args): Orders) -> io::Result<()> {
    // SAFETY: the judge passed this descriptor for the keeper alone, and the calls take no pointers.
    let socket = unsafe {
        libc::fcntl(socket, libc::F_SETFD, libc::FD_CLOEXEC);
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
        UnixStream::from_raw_fd(socket)
    };
    let send = |numbers: &[i64]| {
        (&socket).write_all(&numbers.iter().flat_map(|n| n.to_ne_bytes()).collect::<Vec<u8>>())
    };
    let mut from_judge = socket.try_clone()?;
    let pid = match start(path, args) {
        Ok(pid) => pid,
        Err(error) => return send(&[-i64::from(error.raw_os_error().unwrap_or(libc::EIO))]),
    };
    // If the judge is gone already, the read below finds out.
    let _ = send(&[pid.into()]);
    std::thread::spawn(move || {
        let _ = from_judge.read(&mut [0]);
        kill(-pid);
        kill(pid);
    });

    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live values.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(pid, &mut status, 0, &mut usage);
        usage
    };
    kill(-pid);
    end_orphans();
    #[allow(clippy::useless_conversion, reason = "the widths differ between systems")]
    let wide = |time: libc::timeval| i64::from(time.tv_sec) * 1_000_000 + i64::from(time.tv_usec);
    let unit: i64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    send(&[
        status.into(),
        wide(usage.ru_utime) + wide(usage.ru_stime),
        usage.ru_maxrss as i64 * unit,
    ])
}

fn start(path: PathBuf, args: Vec<String>) -> io::Result<libc::pid_t> {
    let mut command = Command::new(path);
    command.args(args).env_remove(ORDERS).process_group(0);
    // SAFETY: the keeper gives its streams away and never uses them, so the judge sees them close
    // with the solution. The closure makes only calls that are safe after a fork.
    unsafe {
        let [stdin, stdout, stderr] = [0, 1, 2].map(|fd| Stdio::from_raw_fd(fd));
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        command.pre_exec(|| {
            let mut stack = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            libc::getrlimit(libc::RLIMIT_STACK, &mut stack);
            stack.rlim_cur = STACK_BYTES.min(stack.rlim_max);
            libc::setrlimit(libc::RLIMIT_STACK, &stack);
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    Ok(command.spawn()?.id() as libc::pid_t)
}

/// Ends descendants that left the solution's process group. Linux hands them to the keeper.
fn end_orphans() {
    let list = format!("/proc/self/task/{}/children", std::process::id());
    let first = || std::fs::read_to_string(&list).ok()?.split(' ').next()?.parse().ok();
    while let Some(orphan) = first() {
        kill(orphan);
        // SAFETY: a null status pointer is allowed.
        unsafe { libc::waitpid(orphan, std::ptr::null_mut(), 0) };
    }
}

fn kill(target: libc::pid_t) {
    // SAFETY: takes no pointers.
    unsafe { libc::kill(target, libc::SIGKILL) };
}
