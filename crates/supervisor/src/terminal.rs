//! Lets an interactive job use the terminal as if a shell had started it.

use std::{
    fs::File,
    io::{self, IsTerminal, Read, Write},
    mem,
    os::{
        fd::{AsFd, AsRawFd, OwnedFd},
        unix::fs::OpenOptionsExt,
    },
    process::ChildStdin,
    sync::Arc,
    thread,
    time::Duration,
};

use crate::{
    signals::{self, Handler},
    sys::{self, check},
};

/// Our controlling terminal, and its settings from before the job.
pub(crate) struct Terminal {
    file: File,
    settings: libc::termios,
    /// A read in the background sends SIGTTIN to the whole group. MPICH's launcher provokes and
    /// handles one as a test, so we stop only if the command does, which the reaper sees to.
    _sigttin: Option<Handler>,
}

impl Terminal {
    /// The terminal, if the job should share it. Only our process group may read from it.
    ///
    /// Under `nohup` the job stays out of that group unless it needs the input, because a launcher
    /// handles SIGHUP even if it was started with the signal ignored.
    pub(crate) fn to_share() -> Option<Self> {
        if signals::any_ignored() && !io::stdin().is_terminal() {
            return None;
        }
        let file = File::open("/dev/tty").ok()?;
        Some(Self {
            settings: settings(&file).ok()?,
            file,
            _sigttin: Handler::discard(libc::SIGTTIN),
        })
    }

    /// Undoes what a killed job had no time to undo, such as turning the echo off.
    pub(crate) fn restore(&self) {
        // While we are in the background, the settings are another program's.
        if is_in_foreground(&self.file) {
            // SAFETY: the file is open, and the settings came from `tcgetattr`.
            unsafe { libc::tcsetattr(self.file.as_raw_fd(), libc::TCSANOW, &self.settings) };
        }
    }
}

/// While this lives, a thread copies what is typed on our terminal to a job.
pub(crate) struct InputRelay {
    _alive: Arc<()>,
}

impl InputRelay {
    pub(crate) fn start(mut job: ChildStdin) -> io::Result<Self> {
        const TICK: Duration = Duration::from_millis(50);
        let mut terminal = File::from(io::stdin().as_fd().try_clone_to_owned()?);
        let alive = Arc::new(());
        let relay = Arc::downgrade(&alive);
        thread::Builder::new().spawn(move || -> io::Result<()> {
            let mut buffer = [0; 4096];
            loop {
                let [has_input] = sys::wait_readable([Some(terminal.as_fd())], TICK);
                if relay.strong_count() == 0 {
                    return Ok(());
                } else if has_input && is_in_foreground(&terminal) {
                    match terminal.read(&mut buffer)? {
                        0 => return Ok(()),
                        length => job.write_all(&buffer[..length])?,
                    }
                } else if has_input {
                    // It is for the shell, and to read it would suspend us.
                    thread::sleep(TICK);
                }
            }
        })?;
        Ok(Self { _alive: alive })
    }
}

/// A terminal that is not our controlling one has no background.
fn is_in_foreground(terminal: &File) -> bool {
    // SAFETY: the call takes no pointers.
    let group = check(unsafe { libc::tcgetpgrp(terminal.as_raw_fd()) });
    group.map_or(true, |group| Some(group) == sys::process_group(0))
}

/// Opens a pseudo-terminal that changes no byte, of the size of our standard output.
///
/// Returns the end that we read, and the end that the job writes.
pub(crate) fn open_pty() -> io::Result<(File, OwnedFd)> {
    let open =
        |path: &str| File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(path);
    let our_end = open("/dev/ptmx")?;
    let mut number: libc::c_uint = 0;
    // SAFETY: the file is open, and TIOCGPTN writes one unsigned integer.
    unsafe {
        check(libc::unlockpt(our_end.as_raw_fd()))?;
        check(libc::ioctl(our_end.as_raw_fd(), libc::TIOCGPTN, &mut number))?;
    }
    let jobs_end = open(&format!("/dev/pts/{number}"))?;
    let mut raw = settings(&jobs_end)?;
    // SAFETY: the file is open, a zeroed `winsize` is valid, and both requests take a `winsize`.
    unsafe {
        libc::cfmakeraw(&mut raw);
        check(libc::tcsetattr(jobs_end.as_raw_fd(), libc::TCSANOW, &raw))?;
        let mut size: libc::winsize = mem::zeroed();
        libc::ioctl(libc::STDOUT_FILENO, libc::TIOCGWINSZ, &mut size);
        libc::ioctl(jobs_end.as_raw_fd(), libc::TIOCSWINSZ, &size);
    }
    Ok((our_end, jobs_end.into()))
}

fn settings(terminal: &File) -> io::Result<libc::termios> {
    // SAFETY: the file is open, and a zeroed `termios` is valid.
    unsafe {
        let mut settings = mem::zeroed();
        check(libc::tcgetattr(terminal.as_raw_fd(), &mut settings))?;
        Ok(settings)
    }
}
