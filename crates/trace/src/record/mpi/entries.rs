//! The structs and constants of `preload/mpi/entries.h`, which explains them.

use bytemuck::{Pod, Zeroable};

use crate::record::format::MPI_ENTRIES;

pub(super) const INIT: u16 = MPI_ENTRIES;
pub(super) const FINALIZE: u16 = MPI_ENTRIES + 1;
pub(super) const SEND: u16 = MPI_ENTRIES + 2;
pub(super) const RECEIVE: u16 = MPI_ENTRIES + 3;
pub(super) const PROBE: u16 = MPI_ENTRIES + 4;
pub(super) const COLLECTIVE: u16 = MPI_ENTRIES + 5;
pub(super) const WAIT_ALL: u16 = MPI_ENTRIES + 6;
pub(super) const WAIT_ANY: u16 = MPI_ENTRIES + 7;
pub(super) const COMPLETE: u16 = MPI_ENTRIES + 8;
pub(super) const CANCEL: u16 = MPI_ENTRIES + 9;
pub(super) const FREE: u16 = MPI_ENTRIES + 10;
pub(super) const NULL_ARGUMENT: u16 = MPI_ENTRIES + 11;
pub(super) const OTHER: u16 = MPI_ENTRIES + 12;
pub(super) const FAILED: u16 = MPI_ENTRIES + 13;
pub(super) const GPU_SUPPORT: u16 = MPI_ENTRIES + 14;
pub(super) const COMMUNICATOR: u16 = MPI_ENTRIES + 15;
pub(super) const DATATYPE: u16 = MPI_ENTRIES + 16;
pub(super) const ABORT: u16 = MPI_ENTRIES + 17;
pub(super) const ERROR: u16 = MPI_ENTRIES + 18;

pub(super) const MEMORY_IGNORED: u32 = 3;

pub(super) const PEER_UNKNOWN: i32 = -1;
pub(super) const PEER_ANY: i32 = -2;
pub(super) const PEER_NULL: i32 = -3;
pub(super) const PEER_ROOT: i32 = -4;
pub(super) const PEER_INVALID: i32 = -5;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BufferEntry {
    pub(super) address: u64,
    pub(super) count: i64,
    pub(super) datatype: u32,
    pub(super) memory: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PeerEntry {
    pub(super) given: i32,
    pub(super) world: i32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MessageEntry {
    pub(super) buffer: BufferEntry,
    pub(super) communicator: u64,
    pub(super) request: u64,
    pub(super) peer: PeerEntry,
    pub(super) tag: i32,
    pub(super) tag_kind: u16,
    pub(super) mode: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CompletionEntry {
    pub(super) request: u64,
    pub(super) bytes: u64,
    pub(super) source: i32,
    pub(super) tag: u32,
    pub(super) is_cancelled: u32,
    pub(super) is_buffer_changed: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CollectiveEntry {
    pub(super) communicator: u64,
    pub(super) sequence: u64,
    pub(super) request: u64,
    pub(super) send: BufferEntry,
    pub(super) receive: BufferEntry,
    pub(super) root: PeerEntry,
    pub(super) kind: u16,
    pub(super) reduction: u16,
    pub(super) send_blocks: u16,
    pub(super) receive_blocks: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BlockEntry {
    pub(super) count: i64,
    pub(super) datatype: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RankRun {
    pub(super) first: i32,
    pub(super) stride: i32,
    pub(super) count: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CommunicatorEntry {
    pub(super) id: u64,
    pub(super) local_runs: u32,
    pub(super) remote_runs: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct StripesEntry {
    pub(super) offset: i64,
    pub(super) bytes: u64,
    pub(super) stride: i64,
    pub(super) count: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DatatypeEntry {
    pub(super) id: u32,
    pub(super) signature: u16,
    pub(super) stripe_count: u16,
    pub(super) size: u64,
    pub(super) extent: i64,
    pub(super) true_lower_bound: i64,
    pub(super) true_extent: i64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ErrorEntry {
    pub(super) stack: u32,
    pub(super) is_fatal: u32,
    pub(super) class_name: [u8; 40],
    pub(super) text: [u8; 512],
}
