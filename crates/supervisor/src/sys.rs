//! Safe forms of the system calls that several modules use.

use std::{
    io,
    os::fd::{AsRawFd, BorrowedFd},
    time::Duration,
};

use libc::{c_int, pid_t};

/// Turns a C function's -1 into the error in `errno`.
pub(crate) fn check(result: c_int) -> io::Result<c_int> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Signals a process, or with a negative id a process group. It may have exited already.
pub(crate) fn kill(target: pid_t, signal: c_int) {
    // SAFETY: the call takes no pointers.
    unsafe { libc::kill(target, signal) };
}

/// The process group of a process that still exists. The id 0 means this process.
pub(crate) fn process_group(process: pid_t) -> Option<pid_t> {
    // SAFETY: the call takes no pointers.
    check(unsafe { libc::getpgid(process) }).ok()
}

/// Waits until a file can be read without blocking, and says which can. A signal ends the wait.
pub(crate) fn wait_readable<const N: usize>(
    files: [Option<BorrowedFd>; N],
    timeout: Duration,
) -> [bool; N] {
    let mut entries = files.map(|file| libc::pollfd {
        // `poll` skips a negative descriptor.
        fd: file.map_or(-1, |file| file.as_raw_fd()),
        events: libc::POLLIN,
        revents: 0,
    });
    let milliseconds = timeout.as_millis().try_into().unwrap_or(c_int::MAX);
    // SAFETY: `entries` holds `N` entries.
    unsafe { libc::poll(entries.as_mut_ptr(), N as libc::nfds_t, milliseconds) };
    entries.map(|entry| entry.revents != 0)
}
