//! A job's running time, which stands still while the scheduler says that the job waits.

use std::time::{Duration, Instant};

use crate::note;

const SLURM_WAITS: [&str; 4] = [
    "queued and waiting for resources",
    "Pending job allocation",
    "step creation temporarily disabled",
    "Waiting for resource configuration",
];
const SLURM_STARTS: [&str; 4] =
    ["has been allocated resources", "Granted job allocation", "Step created", "are ready for job"];

pub(super) struct Clock {
    /// `None` while the job waits.
    started: Option<Instant>,
    flux_job: Option<String>,
}

impl Clock {
    pub(super) fn start() -> Self {
        Self { started: Some(Instant::now()), flux_job: None }
    }

    pub(super) fn running_for(&self) -> Duration {
        self.started.map_or(Duration::ZERO, |started| started.elapsed())
    }

    pub(super) fn flux_job(&self) -> Option<&str> {
        self.flux_job.as_deref()
    }

    /// Reads a line of the launcher's standard error. True if it was only bookkeeping, not worth showing.
    pub(super) fn takes(&mut self, line: &str) -> bool {
        if let Some(job) = line.strip_prefix("jobid: ").filter(|_| self.flux_job.is_none()) {
            self.flux_job = Some(job.trim().into());
            self.wait();
            return false;
        }
        if let Some((_, event)) = line.split_once("s: job.").filter(|_| self.flux_job.is_some()) {
            if event.starts_with("start") {
                self.started = Some(Instant::now());
            }
            return !event.starts_with("exception");
        }
        if line.starts_with("srun: ") || line.starts_with("salloc: ") {
            if SLURM_WAITS.iter().any(|words| line.contains(words)) {
                self.wait();
            } else if SLURM_STARTS.iter().any(|words| line.contains(words)) {
                self.started = Some(Instant::now());
            }
        }
        false
    }

    fn wait(&mut self) {
        if self.started.take().is_some() {
            note(
                "The job is waiting for its nodes. That does not count against the time limit; Ctrl-C cancels it.",
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flux_job_waits_from_its_id_to_its_start() {
        let mut clock = Clock::start();
        assert!(!clock.takes("jobid: ƒ2hD9Xq7\n"));
        assert!(clock.takes("0.013s: job.alloc\n"));
        assert_eq!((clock.flux_job(), clock.started), (Some("ƒ2hD9Xq7"), None));
        assert!(clock.takes("0.020s: job.start\n"));
        assert!(clock.started.is_some());
        assert!(!clock.takes("1.500s: job.exception type=cancel severity=0\n"));
    }
}
