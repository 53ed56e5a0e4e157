//! A job's record, decoded. `record` fills it, and `judge` and `profile` only read it.
//!
//! Each process has a *log* of its first calls, which stops at a limit. The rest is kept up to date
//! however long the job runs: what each thread is in, the pending operations, the totals and the
//! incidents. So a hang or a crash is explained even when the log is full.

mod channel;
mod device;
mod mpi;
mod process;

use std::collections::HashMap;

pub(crate) use channel::*;
pub(crate) use device::*;
pub(crate) use mpi::*;
pub(crate) use process::*;

/// Nanoseconds on rank 0's clock.
pub(crate) type Time = u64;

/// The records of one job.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// The ranks in their order, and then the processes that never learned a rank.
    pub(crate) processes: Vec<Process>,
    /// The size of `MPI_COMM_WORLD`, or 0 if no process started MPI.
    pub(crate) world_size: u32,
    /// Each communicator once, however many ranks have it.
    pub(crate) communicators: HashMap<CommunicatorId, Communicator>,
    /// How many records are of another MPI job, and were left out.
    pub(crate) other_jobs_processes: usize,
    /// A sentence for each file that could not be read.
    pub(crate) unreadable: Vec<String>,
}

impl Job {
    /// The record of a rank of `MPI_COMM_WORLD`, unless it is missing.
    pub(crate) fn rank(&self, rank: u32) -> Option<&Process> {
        let key = |process: &Process| process.rank.unwrap_or(u32::MAX);
        self.processes.get(self.processes.binary_search_by_key(&rank, key).ok()?)
    }
}
