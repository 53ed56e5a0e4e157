//! Splits each rank's run time into MPI, GPU calls, start-up and the rest.

use serde::Serialize;

use super::{
    calls::{Kind, totals_of},
    units::{seconds, seconds_between},
    waits::Wait,
};
use crate::model::{Call, Process, Time};

/// One rank's time over the whole run. With one thread, the four parts add up to `seconds`.
#[derive(Serialize)]
pub(super) struct RankTime {
    pub(super) rank: u32,
    pub(super) host: String,
    /// From its start to its end.
    pub(super) seconds: f64,
    /// In starting and ending MPI and the GPU, apart from waiting in `MPI_Finalize` for a late rank.
    pub(super) startup_seconds: f64,
    /// All its other time in MPI.
    pub(super) mpi_seconds: f64,
    /// In the calls of CUDA, HIP, OpenCL and NCCL, which is mostly waiting for the device.
    pub(super) gpu_call_seconds: f64,
    /// With no thread in any of those.
    pub(super) elsewhere_seconds: f64,
    /// What its kernels and copies took on the device, while the host's time went on.
    pub(super) device_seconds: f64,
    /// Whether several of its threads were in calls at once.
    #[serde(skip)]
    pub(super) has_overlap: bool,
}

impl RankTime {
    pub(super) fn of(process: &Process, waits: &[Wait]) -> Self {
        let (mut startup, mut mpi, mut gpu_calls, mut device) = (0.0, 0.0, 0.0, 0.0);
        for total in totals_of(process) {
            let part = match Kind::of(process, total.function) {
                Kind::Startup => &mut startup,
                Kind::Mpi => &mut mpi,
                Kind::Gpu | Kind::Kernel => &mut gpu_calls,
            };
            *part += seconds(total.nanoseconds);
            device += seconds(total.device_nanoseconds);
        }
        if let Some(last) = waits.last()
            && Kind::of(process, last.call.function) == Kind::Startup
        {
            let in_finalize = seconds(last.nanoseconds()).min(startup);
            (startup, mpi) = (startup - in_finalize, mpi + in_finalize);
        }
        let run = seconds_between(process.started, end_of(process));
        let overlap = seconds(overlap_of_threads(process));
        Self {
            rank: process.rank.unwrap_or_default(),
            host: process.host.clone(),
            seconds: run,
            startup_seconds: startup,
            mpi_seconds: mpi,
            gpu_call_seconds: gpu_calls,
            elsewhere_seconds: (run - (startup + mpi + gpu_calls - overlap)).max(0.0),
            device_seconds: device,
            has_overlap: overlap > 0.0,
        }
    }

    /// What percentages refer to. Start-up would drown all else in a short run.
    pub(super) fn seconds_without_startup(&self) -> f64 {
        (self.seconds - self.startup_seconds).max(0.0)
    }

    /// The time in which it computed, or waited for its own GPU.
    pub(super) fn busy_seconds(&self) -> f64 {
        self.elsewhere_seconds + self.gpu_call_seconds
    }
}

/// When a process ended, or was last seen. A call in progress counts up to then.
pub(super) fn end_of(process: &Process) -> Time {
    let last_call = process.log.last().map_or(0, |last| last.call.end.unwrap_or(last.call.start));
    process.heartbeat.max(last_call).max(process.started)
}

/// When a process's log filled up, if it did.
pub(super) fn end_of_full_log(process: &Process) -> Option<Time> {
    let last_call = process.log.last().map_or(process.started, |last| last.call.start);
    (process.dropped.calls > 0).then_some(last_call)
}

/// Each logged call once, in the order of their starts.
pub(super) fn logged_calls(process: &Process) -> impl Iterator<Item = &Call> {
    process.log.chunk_by(|a, b| a.call.number == b.call.number).map(|events| &events[0].call)
}

/// The time that the totals count more than once, as far as the log shows it.
fn overlap_of_threads(process: &Process) -> u64 {
    let (mut overlap, mut busy_until) = (0u64, 0);
    for call in logged_calls(process) {
        let end = call.end.unwrap_or_else(|| end_of(process));
        overlap = overlap.saturating_add(end.min(busy_until).saturating_sub(call.start));
        busy_until = busy_until.max(end);
    }
    overlap
}
