//! Follows what `srun`, `salloc` and `flux run` print, to tell whether the job is still queued.

use machine::BatchSystem;

const SLURM_WAITS: [&str; 4] = [
    "queued and waiting for resources",
    "Pending job allocation",
    "step creation temporarily disabled",
    "Waiting for resource configuration",
];
const SLURM_STARTS: [&str; 4] =
    ["has been allocated resources", "Granted job allocation", "Step created", "are ready for job"];

pub(super) struct Queue {
    scheduler: Option<BatchSystem>,
    is_waiting: bool,
    flux_job: Option<String>,
}

impl Queue {
    pub(super) fn new(scheduler: Option<BatchSystem>) -> Self {
        Self { scheduler, is_waiting: false, flux_job: None }
    }

    pub(super) fn has_scheduler(&self) -> bool {
        self.scheduler.is_some()
    }

    /// Whether the launcher prints events that only we asked for.
    pub(super) fn prints_events(&self) -> bool {
        self.scheduler == Some(BatchSystem::Flux)
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    pub(super) fn flux_job(&self) -> Option<&str> {
        self.flux_job.as_deref()
    }

    /// Reads a line of the launcher's standard error. Returns whether it is an event to hide.
    pub(super) fn read(&mut self, line: &str) -> bool {
        if self.prints_events() {
            return self.read_flux(line);
        }
        if line.starts_with("srun: ") || line.starts_with("salloc: ") {
            if SLURM_WAITS.iter().any(|message| line.contains(message)) {
                self.is_waiting = true;
            } else if SLURM_STARTS.iter().any(|message| line.contains(message)) {
                self.is_waiting = false;
            }
        }
        false
    }

    fn read_flux(&mut self, line: &str) -> bool {
        if self.flux_job.is_none() {
            self.flux_job = line.strip_prefix("jobid: ").map(|job| job.trim().into());
            self.is_waiting = self.flux_job.is_some();
            return false;
        }
        let event =
            line.split_once("s: job.").filter(|(time, _)| time.trim().parse::<f64>().is_ok());
        let Some((_, event)) = event else { return false };
        self.is_waiting &= !event.starts_with("start");
        !event.starts_with("exception")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flux_job_waits_from_its_id_to_its_start() {
        let mut queue = Queue::new(Some(BatchSystem::Flux));
        assert!(!queue.read("jobid: ƒ2hD9Xq7\n"));
        assert!(queue.read("0.013s: job.alloc\n"));
        assert_eq!((queue.flux_job(), queue.is_waiting()), (Some("ƒ2hD9Xq7"), true));
        assert!(queue.read("0.020s: job.start\n"));
        assert!(!queue.is_waiting());
        assert!(!queue.read("inputs: job.txt\n"));
        assert!(!queue.read("1.500s: job.exception type=cancel severity=0\n"));
    }
}
