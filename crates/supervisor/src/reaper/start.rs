//! Starts a command under a reaper.
//!
//! `Command::spawn` forks, and runs our hook in the child. The hook forks again: the new process goes
//! on to `exec` the command, and the old one stays as its reaper. So a build script can supervise a
//! job too, with no second executable.
//!
//! The reaper is a copy of a process that may have had other threads, whose locks nobody will
//! release. It must not print, or read the environment. It may allocate, because the C library
//! resets the allocator's locks in `fork`.

use std::{
    fs::{self, File},
    io, mem,
    os::{
        fd::{AsRawFd, FromRawFd, RawFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    process::{Child, Command},
    ptr,
    sync::Arc,
    time::Duration,
};

use libc::{c_ulong, pid_t};

use super::Reaper;
use crate::{
    processes::Processes,
    sys::{self, check},
};

/// What the reaper has to know about the job.
#[derive(Clone, Copy)]
pub(crate) struct Setup {
    /// The caller's process id.
    pub(crate) caller: u32,
    pub(crate) grace_period: Duration,
    pub(crate) merge_output: bool,
    /// Whether the command stays in the caller's process group, or gets one of its own.
    pub(crate) share_group: bool,
}

/// The files that the caller opens for the reaper.
struct Files {
    socket: UnixStream,
    caller_stat: Option<File>,
}

/// Returns the reaper's process, which has the command's pipes, and the socket to it.
pub(crate) fn spawn(command: &mut Command, setup: Setup) -> io::Result<(Child, UnixStream)> {
    let (our_end, socket) = UnixStream::pair()?;
    let files = Arc::new(Files { socket, caller_stat: File::open("/proc/self/stat").ok() });
    // A hook cannot be taken off a command. With the files gone it does nothing, so that the
    // command can be run again.
    let weak = Arc::downgrade(&files);
    let hook = move || weak.upgrade().map_or(Ok(()), |files| fork_command(&files, setup));
    // SAFETY: the hook takes no lock but the allocator's; see the top of this file.
    unsafe { command.pre_exec(hook) };
    Ok((command.spawn()?, our_end))
}

/// Returns only in the process that is to become the command, or with an error.
fn fork_command(files: &Files, setup: Setup) -> io::Result<()> {
    // SAFETY: this process has one thread. A zeroed `sigset_t` is valid, every pointer is to a local
    // or a literal, and nothing else owns the descriptor that `signalfd` returns.
    unsafe {
        // The reaper takes no signal that can be blocked: it has to outlive the caller.
        let (mut signals, mut callers_mask) = (mem::zeroed(), mem::zeroed());
        libc::sigfillset(&mut signals);
        check(libc::sigprocmask(libc::SIG_SETMASK, &signals, &mut callers_mask))?;
        // With SIGCHLD ignored, the kernel would discard the command's exit status.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGCHLD);
        let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
        let child_events = File::from_raw_fd(check(libc::signalfd(-1, &signals, flags))?);
        // Emulators such as qemu-user refuse this. Orphans then escape, but jobs still run.
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as c_ulong);

        let command = check(libc::fork())?;
        if command != 0 {
            become_reaper(files, setup, command, child_events);
        }
        if !setup.share_group {
            check(libc::setpgid(0, 0))?;
        }
        if setup.merge_output {
            check(libc::dup2(libc::STDOUT_FILENO, libc::STDERR_FILENO))?;
        }
        // If even the reaper is killed, a launcher still gets to end its ranks.
        let signal = if setup.grace_period.is_zero() { libc::SIGKILL } else { libc::SIGTERM };
        libc::prctl(libc::PR_SET_PDEATHSIG, signal as c_ulong);
        check(libc::sigprocmask(libc::SIG_SETMASK, &callers_mask, ptr::null_mut())).map(drop)
    }
}

fn become_reaper(files: &Files, setup: Setup, command: pid_t, child_events: File) -> ! {
    let callers_group = sys::process_group(0).unwrap_or(command);
    let socket = files.socket.as_raw_fd();
    let caller_stat = files.caller_stat.as_ref().map(File::as_raw_fd);
    // SAFETY: this function never returns, so the descriptors' old owners neither use nor close them
    // again. The name is a C string.
    unsafe {
        // With its own session and name, the reaper survives `kill -9 %1` and `killall -9 bootcamp`.
        libc::setsid();
        libc::prctl(libc::PR_SET_NAME, c"job-reaper".as_ptr());
        // Our copies would keep pipes from ending, among them the one on which `spawn` waits.
        let kept = [Some(socket), caller_stat, Some(child_events.as_raw_fd())];
        for descriptor in open_descriptors() {
            if !kept.contains(&Some(descriptor)) {
                libc::close(descriptor);
            }
        }
        let reaper = Reaper {
            setup,
            socket: UnixStream::from_raw_fd(socket),
            child_events,
            caller_stat: caller_stat.map(|descriptor| File::from_raw_fd(descriptor)),
            processes: Processes { reaper: libc::getpid() },
            command: Some(command),
            group: if setup.share_group { callers_group } else { command },
            pause: None,
        };
        reaper.run();
        libc::_exit(0)
    }
}

fn open_descriptors() -> Vec<RawFd> {
    let Ok(entries) = fs::read_dir("/proc/self/fd") else { return (0..1024).collect() };
    entries.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}
