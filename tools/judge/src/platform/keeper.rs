//! The keeper: a small process between the judge and a solution, on Unix.
//!
//! A child's peak memory starts at its parent's, so the judge cannot be the parent. The keeper also
//! outlives the judge: when a run's socket closes, for whatever reason, it ends the solution and all that
//! the solution started.
//!
//! It is the judge's own executable, started again, so there is no second binary to build and find.

use crate::Program;
use sendfd::RecvWithFd;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::os::unix::{net::UnixStream, process::CommandExt};
use std::path::Path;
use std::ptr::null_mut;
use std::{env, mem, thread};

/// The environment variable that makes a process a keeper. Its standard input is a socket, on which
/// it gets four descriptors for each run: the run's own socket, and the solution's three streams.
/// What to run comes first on the run's socket, as a line of JSON.
pub const ROLE: &str = "CF_JUDGE_KEEPER";

pub fn run_if_asked() {
    if env::var_os(ROLE).is_none() {
        // Linux can run this executable even after cargo has replaced its file.
        let by_id = Path::new("/proc/self").canonicalize().map(|process| process.join("exe"));
        let _ = by_id.or_else(|_| env::current_exe()).map(|path| super::KEEPER.set(path));
        return;
    }
    // SAFETY: nothing else uses standard input.
    let judge = unsafe { UnixStream::from_raw_fd(0) };
    let mut received: [RawFd; 4] = [0; 4];
    while let Ok((1, 4)) = judge.recv_with_fd(&mut [0], &mut received) {
        // SAFETY: the descriptors have just been made for this process.
        let [socket, streams @ ..] = received.map(|fd| unsafe {
            libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC);
            OwnedFd::from_raw_fd(fd)
        });
        // The judge learns of a failure when the run's socket closes.
        let _ = (&judge).write_all(&[0]).and_then(|()| keep(&socket.into(), streams));
    }
    std::process::exit(0)
}

/// Sends the solution's process id, or minus the error number. When the solution has ended, sends its
/// wait status, its CPU time in microseconds and its peak memory in bytes.
fn keep(socket: &UnixStream, streams: [OwnedFd; 3]) -> io::Result<()> {
    let send = |numbers: &[i64]| {
        { socket }.write_all(&numbers.iter().flat_map(|n| n.to_ne_bytes()).collect::<Vec<u8>>())
    };
    let mut orders = String::new();
    BufReader::new(socket).read_line(&mut orders)?;
    let pid = match start(&serde_json::from_str(&orders)?, streams) {
        Ok(pid) => pid,
        Err(error) => return send(&[-i64::from(error.raw_os_error().unwrap_or(libc::EIO))]),
    };
    // If the judge is gone already, the read below finds out.
    let _ = send(&[pid.into()]);
    wait_and_kill(pid, socket);

    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live values.
    let usage = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        libc::wait4(pid, &mut status, 0, &mut usage);
        usage
    };
    end_orphans();
    #[allow(clippy::useless_conversion, reason = "the widths differ between systems")]
    let wide = |time: libc::timeval| i64::from(time.tv_sec) * 1_000_000 + i64::from(time.tv_usec);
    let memory = usage.ru_maxrss as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    send(&[status.into(), wide(usage.ru_utime) + wide(usage.ru_stime), memory as i64])
}

/// Ends the solution's group once the solution has ended, or the judge has closed the socket. The solution
/// is not reaped, so no other process can have its id when it is killed.
fn wait_and_kill(solution: libc::pid_t, socket: &UnixStream) {
    thread::scope(|scope| {
        scope.spawn(|| {
            let _ = { socket }.read_exact(&mut [0]);
            kill(-solution);
            kill(solution);
        });
        let flags = libc::WEXITED | libc::WNOWAIT;
        // SAFETY: all zeros is a valid `siginfo_t`, and the pointer is to a live value.
        unsafe { libc::waitid(libc::P_PID, solution as libc::id_t, &mut mem::zeroed(), flags) };
        let _ = socket.shutdown(Shutdown::Read);
    });
}

fn start(program: &Program, [stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<libc::pid_t> {
    // A server leaves its process group, so only a keeper that adopts orphans could end it.
    #[cfg(target_os = "linux")]
    // SAFETY: takes no pointers.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, libc::c_ulong::from(!program.spares_servers));
    }
    let mut command = super::command(program);
    command.env_remove(ROLE).process_group(0).stdin(stdin).stdout(stdout).stderr(stderr);
    if program.machine.counts_committed_memory {
        // glibc then touches every allocation, and no thread's stack. That is how Windows counts.
        command.env("MALLOC_PERTURB_", "255");
    }
    let Program { stack_bytes, machine, .. } = *program;
    // SAFETY: the closure makes only calls that are safe after a fork.
    unsafe {
        command.pre_exec(move || {
            set_stack(stack_bytes);
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            if machine.counts_committed_memory {
                #[cfg(target_os = "linux")]
                forbid_remapping();
            }
            Ok(())
        });
    }
    Ok(command.spawn()?.id() as libc::pid_t)
}

/// Makes `mremap` fail. glibc then grows a large block as Windows does: it takes a new one, and copies.
#[cfg(target_os = "linux")]
fn forbid_remapping() {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, sock_filter};
    let step = |code: u32, jf: u8, k: u32| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut steps: [sock_filter; 4] = [
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ, 1, libc::SYS_mremap as u32),
        step(BPF_RET, 0, libc::SECCOMP_RET_ERRNO | libc::ENOMEM as u32),
        step(BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
    ];
    let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    // SAFETY: the pointers are to live values.
    unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &raw const filter);
    }
}

/// Gives the next program that this process becomes the judge's stack. It is safe after a fork.
pub fn set_stack(bytes: u64) {
    let mut stack = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointers are to a live value.
    unsafe {
        libc::getrlimit(libc::RLIMIT_STACK, &mut stack);
        stack.rlim_cur = (bytes as libc::rlim_t).min(stack.rlim_max);
        libc::setrlimit(libc::RLIMIT_STACK, &stack);
    }
}

/// Ends descendants that left the solution's process group. Linux hands them to the keeper.
fn end_orphans() {
    // SAFETY: a null status pointer is allowed.
    let has_children: bool = unsafe { libc::waitpid(-1, null_mut(), libc::WNOHANG) } >= 0;
    if !has_children {
        return;
    }
    let list = format!("/proc/self/task/{}/children", std::process::id());
    let first = || std::fs::read_to_string(&list).ok()?.split(' ').next()?.parse().ok();
    while let Some(orphan) = first() {
        kill(orphan);
        // SAFETY: a null status pointer is allowed.
        unsafe { libc::waitpid(orphan, null_mut(), 0) };
    }
}

fn kill(target: libc::pid_t) {
    // SAFETY: takes no pointers.
    unsafe { libc::kill(target, libc::SIGKILL) };
}
