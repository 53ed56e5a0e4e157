//! Decodes a record's header.

use super::{
    entry::text,
    format::{Header, UNKNOWN},
};
use crate::model::{Dropped, Phase, Process, ThreadLevel};

/// A process with only what its header says.
pub(super) fn process(header: &Header) -> Process {
    let is_count_fresh =
        header.free_threads != UNKNOWN && header.free_threads_progress == header.progress();
    let first_line = header.mpi_library.split(|&byte| byte == b'\n').next().unwrap_or_default();
    Process {
        rank: (header.rank != UNKNOWN).then_some(header.rank),
        host: text(&header.host),
        pid: header.pid,
        mpi_library: text(first_line),
        thread_level: match header.thread_level {
            0 => ThreadLevel::Single,
            1 => ThreadLevel::Funneled,
            2 => ThreadLevel::Serialized,
            _ => ThreadLevel::Multiple,
        },
        phase: match header.phase {
            0 => Phase::Started,
            1 => Phase::Initialized,
            2 => Phase::Finalizing,
            _ => Phase::Finalized,
        },
        exit_status: (header.has_exited != 0).then_some(header.exit_status),
        started: header.started,
        heartbeat: header.heartbeat,
        heartbeat_period: header.heartbeat_period,
        is_frozen: header.is_frozen != 0,
        progress: header.progress(),
        free_threads: is_count_fresh.then_some(header.free_threads),
        dropped: Dropped {
            calls: header.dropped_calls,
            operations: header.dropped_operations,
            definitions: header.dropped_definitions,
            cut_actions: 0,
            write_error: (header.write_error != 0).then_some(header.write_error),
        },
        ..Process::default()
    }
}
