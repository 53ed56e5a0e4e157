//! What a program asks of a launch.

use toolkits::{Backend, MpiKind, Vendor};

use super::DefaultRanks;
use crate::binary::Binary;

#[derive(Clone, Debug, Default)]
pub(crate) struct Workload {
    /// Whether it starts as MPI ranks. If not, it is one process.
    pub(crate) has_ranks: bool,
    pub(crate) mpi: Option<MpiKind>,
    pub(crate) mpi_version: Option<String>,
    pub(crate) default_ranks: DefaultRanks,
    /// The fewest ranks that it can run with, however small the job is.
    pub(crate) min_ranks: u32,
    pub(crate) backend: Option<Backend>,
    pub(crate) vendor: Option<Vendor>,
    /// Zero if it uses no GPU.
    pub(crate) gpus_per_rank: u32,
    /// Whether the user or the program named that number, so that it is not a guess.
    pub(crate) gpus_are_named: bool,
    /// Whether the user asked the scheduler for GPUs, so that a CPU may not stand in for them.
    pub(crate) demands_gpus: bool,
    pub(crate) cpus_per_task: Option<u32>,
    /// Whether it is known to pass device pointers to MPI.
    pub(crate) gpu_aware: bool,
    /// Whether it may do so, and its MPI's GPU support can be turned on without harm.
    pub(crate) may_be_gpu_aware: bool,
    pub(crate) share_gpu: bool,
    /// Whether a rank has threads that must not be bound to its one core.
    pub(crate) has_threads: bool,
    /// Whether it is so light that it may run on a login node.
    pub(crate) is_trivial: bool,
}

impl Workload {
    /// The workload of `binary`, if nothing is known of it but what it links.
    pub(crate) fn of(binary: &Binary) -> Self {
        let default_ranks = if binary.links_collectives {
            DefaultRanks::AtMostOnePerGpu
        } else {
            DefaultRanks::Four
        };
        Self {
            has_ranks: binary.links_mpi,
            mpi: binary.mpi,
            mpi_version: binary.mpi_version.clone(),
            default_ranks,
            backend: binary.backend,
            vendor: binary.vendor(),
            gpus_per_rank: binary.backend.is_some().into(),
            ..Self::default()
        }
    }
}
