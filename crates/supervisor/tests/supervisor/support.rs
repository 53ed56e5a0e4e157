//! A folder for a test's files, and ways to wait for processes.

use std::{
    fs,
    os::unix::process::CommandExt,
    path::PathBuf,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

pub(crate) const SUPERVISE: &str = env!("CARGO_BIN_EXE_supervise");

/// Long enough for a loaded machine. No test waits this long unless it fails.
pub(crate) const MINUTE: Duration = Duration::from_secs(60);

/// Starts three processes that are hard to reach, and records their ids: one in its own session,
/// one orphan, and one that ignores SIGTERM.
pub(crate) const ESCAPE: &str = "
    setsid sleep 600 & echo $! >> pids
    (setsid sleep 600 & echo $! >> pids)
    setsid sh -c 'trap \"\" TERM; echo $$ >> pids; exec sleep 600' &
    until [ $(wc -l < pids) = 3 ]; do sleep 0.01; done";

/// The working folder of a test's job, which appends its process ids to the file `pids` there.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// A command that runs here, with no signal ignored, however the tests were started.
    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).envs([
            ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
            ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
            ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
            ("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
        ]);
        // SAFETY: `signal` may be called between `fork` and `exec`.
        unsafe {
            command.pre_exec(|| {
                for signal in 1..32 {
                    libc::signal(signal, libc::SIG_DFL);
                }
                Ok(())
            })
        };
        command
    }

    pub(crate) fn shell(&self, script: &str) -> Command {
        let mut command = self.command("sh");
        command.args(["-c", script]);
        command
    }

    pub(crate) fn pids(&self) -> Vec<i32> {
        self.read("pids").lines().map(|line| line.parse().unwrap()).collect()
    }

    pub(crate) fn wait_for_pids(&self, count: usize) -> Vec<i32> {
        wait_until("the job has started", || self.pids().len() == count);
        self.pids()
    }
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < MINUTE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// The state letter in `/proc`, if the process exists.
fn state(pid: i32) -> Option<char> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    stat.rsplit_once(") ")?.1.chars().next()
}

pub(crate) fn all_gone(pids: &[i32]) -> bool {
    assert!(!pids.is_empty(), "the job recorded no process");
    // Where nothing collects orphans, one stays as a zombie.
    pids.iter().all(|&pid| matches!(state(pid), None | Some('Z')))
}

pub(crate) fn all_suspended(pids: &[i32]) -> bool {
    pids.iter().all(|&pid| state(pid) == Some('T'))
}

pub(crate) fn all_running(pids: &[i32]) -> bool {
    pids.iter().all(|&pid| matches!(state(pid), Some('R' | 'S')))
}

/// Signals a process, or with a negative id a process group.
pub(crate) fn kill(target: i32, signal: i32) {
    // SAFETY: the call takes no pointers.
    assert_eq!(unsafe { libc::kill(target, signal) }, 0);
}
