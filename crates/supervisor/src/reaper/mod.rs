//! The reaper: the process between the caller and a job, which outlives both.
//!
//! The two talk over a socket. The reaper sends [`Report`]s. The caller sends nothing: it shuts its
//! side to have the job ended, and the kernel does the same for a caller that dies.

mod start;

use std::{
    collections::BTreeSet,
    fs::File,
    io::Read,
    os::{
        fd::AsFd,
        unix::{
            fs::FileExt,
            net::UnixStream,
            process::{ExitStatusExt, parent_id},
        },
    },
    process::ExitStatus,
    time::{Duration, Instant},
};

use libc::{SIGCONT, SIGKILL, SIGSTOP, SIGTERM, SIGTSTP, SIGTTIN, c_int, pid_t};

pub(crate) use self::start::{Setup, spawn};
use crate::{
    processes::{Processes, Stat},
    report::Report,
    sys,
};

/// How often the reaper looks whether the caller is suspended.
const TICK: Duration = Duration::from_millis(50);
/// How long a launcher gets to pass SIGTSTP on to its ranks on other nodes.
const FORWARDING_TIME: Duration = Duration::from_millis(200);
/// How long killed processes get to disappear. One that is stuck inside a driver never does.
pub(crate) const KILL_TIMEOUT: Duration = Duration::from_secs(5);

struct Reaper {
    setup: Setup,
    socket: UnixStream,
    /// A `signalfd` that becomes readable when a child has ended or stopped.
    child_events: File,
    /// The caller's `/proc/PID/stat`.
    caller_stat: Option<File>,
    processes: Processes,
    /// The command's process, until it has ended.
    command: Option<pid_t>,
    /// The command's process group, which is the caller's if they share a terminal.
    group: pid_t,
    pause: Option<Pause>,
}

/// A time during which the caller is suspended.
struct Pause {
    start: Instant,
    /// Whether the job has had SIGSTOP yet.
    enforced: bool,
}

impl Reaper {
    fn run(mut self) {
        while self.command.is_some() {
            let files = [self.socket.as_fd(), self.child_events.as_fd()];
            let [caller_is_done, _] = sys::wait_readable(files.map(Some), TICK);
            if caller_is_done {
                self.terminate();
                break;
            }
            self.reap();
            self.follow_caller();
        }
        self.kill_all();
    }

    /// Collects the children that have ended, and says whether any are left.
    fn reap(&mut self) -> bool {
        let _ = self.child_events.read(&mut [0; size_of::<libc::signalfd_siginfo>()]);
        loop {
            let mut status = 0;
            // SAFETY: `status` is valid for the write.
            match unsafe { libc::waitpid(-1, &mut status, libc::WNOHANG | libc::WUNTRACED) } {
                -1 => return false,
                0 => return true,
                child if Some(child) == self.command => {
                    self.command_changed(ExitStatus::from_raw(status));
                }
                _orphan => {}
            }
        }
    }

    fn command_changed(&mut self, status: ExitStatus) {
        match status.stopped_signal() {
            None => {
                self.command = None;
                Report::Exited(status).send(&self.socket);
            }
            // It wants the terminal. The shell offers `fg` only once the caller has stopped too.
            Some(SIGTTIN) if self.setup.share_group && parent_id() == self.setup.caller => {
                sys::kill(self.setup.caller as pid_t, SIGSTOP);
            }
            Some(_) => {}
        }
    }

    /// Suspends and resumes the job with the caller. Polling notices SIGSTOP, which no handler can.
    fn follow_caller(&mut self) {
        match (self.caller_is_suspended(), &self.pause) {
            (true, None) => {
                Report::Suspended.send(&self.socket);
                self.pause = Some(Pause { start: Instant::now(), enforced: false });
                // In the caller's group, the job has had this signal from the terminal.
                if !self.setup.share_group {
                    self.signal_group(SIGTSTP);
                }
            }
            (true, Some(Pause { start, enforced: false })) if start.elapsed() > FORWARDING_TIME => {
                self.pause = Some(Pause { start: *start, enforced: true });
                self.suspend_all();
            }
            (false, Some(_)) => self.resume(),
            _ => {}
        }
    }

    fn caller_is_suspended(&self) -> bool {
        let mut text = [0; 128];
        let length = self.caller_stat.as_ref().and_then(|file| file.read_at(&mut text, 0).ok());
        length.and_then(|length| Stat::parse(&text[..length])).is_some_and(|stat| stat.suspended)
    }

    fn suspend_all(&self) {
        // A process may fork just before its signal arrives, so repeat until none is new.
        let mut suspended = BTreeSet::new();
        loop {
            let known = suspended.len();
            for id in self.processes.ids() {
                suspended.insert(id);
                sys::kill(id, SIGSTOP);
            }
            if suspended.len() == known {
                return;
            }
        }
    }

    fn resume(&mut self) {
        let Some(pause) = self.pause.take() else { return };
        // Children go first, so that no parent wakes up to find its child stopped.
        for id in self.processes.ids().into_iter().rev() {
            sys::kill(id, SIGCONT);
        }
        Report::Resumed(pause.start.elapsed()).send(&self.socket);
    }

    /// Asks the command to end, and waits for that until the grace period is over.
    ///
    /// The whole process group is asked, because the command may be a script around the launcher.
    fn terminate(&mut self) {
        if self.setup.grace_period.is_zero() {
            return;
        }
        self.resume();
        self.signal_group(SIGTERM);
        let start = Instant::now();
        while self.reap()
            && (self.command.is_some() || !self.group_members().is_empty())
            && start.elapsed() < self.setup.grace_period
        {
            sys::wait_readable([Some(self.child_events.as_fd())], TICK);
        }
    }

    fn kill_all(&mut self) {
        // Often this ends the whole job, and spares us reading a login node's thousands of processes.
        if self.command.is_some() {
            self.signal_group(SIGKILL);
            sys::wait_readable([Some(self.child_events.as_fd())], TICK);
        }
        let start = Instant::now();
        while self.reap() && start.elapsed() < KILL_TIMEOUT {
            for id in self.processes.ids() {
                sys::kill(id, SIGKILL);
            }
            sys::wait_readable([Some(self.child_events.as_fd())], TICK);
        }
    }

    /// Signals the command, and the rest of the job's processes in the group where it started.
    fn signal_group(&self, signal: c_int) {
        if self.setup.share_group {
            self.group_members().into_iter().for_each(|id| sys::kill(id, signal));
        } else {
            sys::kill(-self.group, signal);
        }
        if let Some(command) = self.command.filter(|&id| !self.is_in_group(id)) {
            sys::kill(command, signal);
        }
    }

    fn group_members(&self) -> Vec<pid_t> {
        self.processes.ids().into_iter().filter(|&id| self.is_in_group(id)).collect()
    }

    fn is_in_group(&self, id: pid_t) -> bool {
        sys::process_group(id) == Some(self.group)
    }
}
