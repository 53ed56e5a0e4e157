//! Runs the cases of `tests/programs/recorder.c`, and looks into their records.

mod damage;
mod limits;
mod processes;
#[path = "../../../tests/support/mod.rs"]
mod support;
mod threads;

use std::{
    fs::{self, File},
    path::PathBuf,
    process::Child,
    thread,
    time::{Duration, Instant},
};

use support::{Launch, Mpi};
use tempfile::TempDir;

use crate::{Symbols, model::*};

const PROGRAM: &str = "recorder.c";

/// One rank of a case.
fn launch(case: &str) -> Launch {
    Launch::new(Mpi::Default, PROGRAM).ranks(1).arg(case).unwatched()
}

fn line(marker: &str) -> Option<u32> {
    Some(support::line_of(PROGRAM, marker))
}

fn line_at(process: &Process, stack: StackId) -> Option<u32> {
    Symbols::default().locate(process, stack).line
}

/// The logged calls of `MPI_Send`.
fn sends(process: &Process) -> impl Iterator<Item = (&Call, &Message)> {
    process.log.iter().filter_map(|event| match &event.action {
        Action::Mpi(MpiAction::Send(message, _)) => Some((&event.call, message)),
        _ => None,
    })
}

fn is_waiting(process: &Process) -> bool {
    process.current.iter().any(|current| !current.awaited.is_empty())
}

/// A job that does not end by itself.
struct Running {
    launcher: Child,
    folder: TempDir,
}

impl Running {
    fn start(launch: Launch) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = launch.command(folder.path());
        let output = File::create(folder.path().join("output")).unwrap();
        command.env("TMPDIR", folder.path()).stdout(output.try_clone().unwrap()).stderr(output);
        Self { launcher: command.spawn().unwrap(), folder }
    }

    fn output(&self) -> String {
        fs::read_to_string(self.folder.path().join("output")).unwrap()
    }

    fn files(&self) -> Vec<PathBuf> {
        super::record_files(self.folder.path()).unwrap()
    }

    fn read(&self) -> Job {
        Job::read(self.folder.path()).unwrap()
    }

    /// Waits until `holds` is true of each rank's live state, and returns rank 0's.
    fn until(&self, mut holds: impl FnMut(&Process) -> bool) -> Process {
        let deadline = Instant::now() + Duration::from_secs(180);
        loop {
            let mut job = Job::read_live(self.folder.path()).unwrap();
            let has_all = job.world_size > 0 && job.processes.len() == job.world_size as usize;
            if has_all && job.processes.iter().all(&mut holds) {
                return job.processes.swap_remove(0);
            }
            assert!(Instant::now() < deadline, "{job:?}\n{}", self.output());
            thread::sleep(Duration::from_millis(5));
        }
    }

    fn freeze(&self) -> Process {
        super::ask_to_freeze(self.folder.path()).unwrap();
        self.until(|process| process.is_frozen);
        self.read().processes.swap_remove(0)
    }

    fn kill(&mut self) {
        if self.launcher.try_wait().unwrap().is_none() {
            support::end(&mut self.launcher);
            self.launcher.wait().unwrap();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
    }
}
