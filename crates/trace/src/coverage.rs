//! How much of a job is in its record.

use crate::model::{Job, Layer};

/// What was recorded, and so could be checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The processes that left a record.
    pub processes: u32,
    /// The size of `MPI_COMM_WORLD`, or 0 if no process started MPI.
    pub world_size: u32,
    /// The MPI calls of all processes.
    pub mpi_calls: u64,
    /// Their calls of CUDA, HIP, OpenCL, NCCL and RCCL.
    pub gpu_calls: u64,
}

impl Job {
    /// Counts the record's processes and calls.
    pub fn coverage(&self) -> Coverage {
        let processes = self.processes.len().try_into().unwrap_or(u32::MAX);
        let mut coverage =
            Coverage { processes, world_size: self.world_size, ..Coverage::default() };
        for process in &self.processes {
            for total in &process.totals {
                let calls = match process.functions.get(total.function.0 as usize) {
                    Some(function) if function.layer == Layer::Mpi => &mut coverage.mpi_calls,
                    Some(_) => &mut coverage.gpu_calls,
                    None => continue,
                };
                *calls = calls.saturating_add(total.count);
            }
        }
        coverage
    }
}
