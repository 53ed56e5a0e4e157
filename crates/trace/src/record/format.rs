//! The layout of a record's file. `preload/format.h` has the same structs, and explains them.

use bytemuck::{Pod, Zeroable};

pub(super) const MAGIC: [u8; 8] = *b"bootcamp";
pub(super) const FORMAT: u32 = 1;
pub(super) const MAX_ENTRY_BYTES: usize = 16 << 20;
pub(super) const MAX_FRAMES: usize = 72;

/// The judges keep tables by rank, so a header's word is not taken for more ranks than this.
pub(super) const MAX_RANKS: u32 = 1 << 20;

/// Stands for no rank, and for threads that have not been counted.
pub(super) const UNKNOWN: u32 = u32::MAX;

/// The first kinds of each group of wrappers, as in `preload/record.h`.
pub(super) const MPI_ENTRIES: u16 = 64;
pub(super) const DEVICE_ENTRIES: u16 = 128;
pub(super) const INCIDENT_ENTRIES: u16 = 192;

pub(super) const ENTRY_CALL: u16 = 1;
pub(super) const ENTRY_FUNCTION: u16 = 2;
pub(super) const ENTRY_MODULE: u16 = 3;
pub(super) const ENTRY_STACK: u16 = 4;
pub(super) const ENTRY_PYTHON_CODE: u16 = 5;
pub(super) const ENTRY_INCIDENT: u16 = 6;
pub(super) const ENTRY_SAMPLE: u16 = 7;
pub(super) const ENTRY_EXIT: u16 = 8;
pub(super) const ENTRY_UNFOLLOWED: u16 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Area {
    Threads,
    Pending,
    Totals,
    Traffic,
    Channels,
    Incidents,
    Names,
    Definitions,
    Log,
}

impl Area {
    /// The most that the library writes in it. No more is read, whatever a header says.
    pub(super) fn limit(self) -> u64 {
        let kib = match self {
            Self::Threads => 1024,
            Self::Pending | Self::Definitions => 4096,
            Self::Totals | Self::Traffic | Self::Channels => 384,
            Self::Incidents => 256,
            Self::Names => 2048,
            Self::Log => 4096 * 1024,
        };
        kib * 1024
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Extent {
    pub(super) offset: u64,
    pub(super) used: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub(super) magic: [u8; 8],
    pub(super) format: u32,
    pub(super) pid: u32,
    pub(super) rank: u32,
    pub(super) world_size: u32,
    pub(super) thread_level: u32,
    pub(super) phase: u32,
    pub(super) has_exited: u32,
    pub(super) exit_status: i32,
    pub(super) write_error: i32,
    pub(super) free_threads: u32,
    pub(super) is_frozen: u32,
    pub(super) has_clock_offset: u32,
    pub(super) has_dropped_tags: u32,
    pub(super) has_dropped_channels: u32,
    pub(super) clock_id: u64,
    pub(super) clock_offset: i64,
    pub(super) wall_clock_offset: i64,
    pub(super) started: u64,
    pub(super) heartbeat: u64,
    pub(super) heartbeat_period: u64,
    pub(super) calls_started: u64,
    pub(super) calls_ended: u64,
    pub(super) free_threads_progress: u64,
    pub(super) first_dropped_call: u64,
    pub(super) dropped_calls: u64,
    pub(super) dropped_operations: u64,
    pub(super) dropped_definitions: u64,
    pub(super) areas: [Extent; 9],
    pub(super) host: [u8; 72],
    pub(super) mpi_library: [u8; 256],
}

impl Header {
    pub(super) fn progress(&self) -> u64 {
        self.calls_started.wrapping_add(self.calls_ended)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct EntryHead {
    pub(super) bytes: u32,
    pub(super) kind: u16,
    pub(super) is_cut: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CallHead {
    pub(super) number: u64,
    pub(super) start: u64,
    pub(super) end: u64,
    pub(super) stack: u32,
    pub(super) function: u16,
    pub(super) thread: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct StackFrame {
    pub(super) address: u64,
    pub(super) module: u32,
    pub(super) is_python: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct IncidentHead {
    pub(super) time: u64,
    pub(super) is_inside_call: u64,
    pub(super) call: CallHead,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ThreadSlot {
    pub(super) sequence: u64,
    pub(super) call: CallHead,
    pub(super) action_bytes: u64,
    pub(super) actions: [u8; 4096 - 48],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PendingSlot {
    pub(super) sequence: u64,
    pub(super) call: CallHead,
    pub(super) awaited_by: u64,
    pub(super) action: [u8; 256 - 48],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TotalRow {
    pub(super) function: u32,
    pub(super) stack: u32,
    pub(super) count: u64,
    pub(super) nanoseconds: u64,
    pub(super) device_nanoseconds: u64,
    pub(super) bytes: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ChannelRow {
    pub(super) communicator: u64,
    pub(super) count: u64,
    pub(super) kind: u32,
    pub(super) rank: u32,
    pub(super) detail: u32,
    unused: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TrafficRow {
    pub(super) destination: u64,
    pub(super) messages: u64,
    pub(super) bytes: u64,
}
