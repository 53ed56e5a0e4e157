//! The calls of CUDA, HIP, OpenCL and NCCL, in terms that are the same for all.

use std::ops::Range;

use causes::Cause;

use super::Time;
use crate::Location;

/// A stream or a command queue of one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StreamId(pub(crate) u64);

/// An event of one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EventId(pub(crate) u64);

/// A key of [`Process::kernels`](super::Process::kernels).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct KernelId(pub(crate) u32);

/// What a call to a GPU's runtime did.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DeviceAction {
    /// Memory that the device can use was allocated or registered.
    Allocate {
        /// Its addresses.
        range: Range<u64>,
        /// Whether the host can read it too.
        is_host_visible: bool,
    },
    /// It was freed.
    Free {
        /// Its first address.
        address: u64,
    },
    /// A stream was made, or a default stream was first used.
    CreateStream {
        /// The stream.
        stream: StreamId,
        /// Its device's number in this process.
        device: u32,
        /// How it is ordered with the device's other streams.
        kind: StreamKind,
    },
    /// Work was queued.
    Enqueue {
        /// On this stream.
        stream: StreamId,
        /// The work.
        work: Work,
    },
    /// An event now stands for all that is queued on a stream.
    RecordEvent {
        /// The event.
        event: EventId,
        /// The stream.
        stream: StreamId,
    },
    /// A stream's later work waits for an event.
    WaitForEvent {
        /// The stream.
        stream: StreamId,
        /// The event.
        event: EventId,
    },
    /// An out-of-order queue's later work waits for all its earlier work.
    Barrier(StreamId),
    /// The host waits for the device, or a query has found it done. A blocking copy has one too.
    Synchronize(Scope),
}

/// How a stream is ordered with the others of its device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StreamKind {
    /// The legacy default stream, which waits for the blocking streams, and they for it.
    Default,
    /// One that is ordered with the default stream.
    Blocking,
    /// One that is ordered with no other.
    NonBlocking,
    /// An OpenCL queue whose commands wait only for their own events, and for barriers. A wait
    /// holds for the next command alone, and an event stands for the last command alone.
    OutOfOrder,
}

/// What the host waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// All the work of a device.
    Device(u32),
    /// All the work of a stream.
    Stream(StreamId),
    /// The work that an event stands for.
    Event(EventId),
}

/// A piece of queued work.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Work {
    /// A kernel.
    Kernel {
        /// Which one.
        kernel: KernelId,
        /// The size of its whole grid, or 0 if that is not known.
        threads: u64,
        /// Its arguments that point into an allocation.
        pointers: Vec<KernelPointer>,
    },
    /// A copy, a memset or one of NCCL's operations, whose memory is known exactly.
    Transfer {
        /// The addresses that it reads. They are empty for a memset, or for an OpenCL buffer object.
        reads: Range<u64>,
        /// The addresses that it writes.
        writes: Range<u64>,
        /// The data that it moves.
        bytes: u64,
    },
}

/// An argument of a kernel that points into an allocation, or such a pointer inside a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KernelPointer {
    /// Where it points. An OpenCL buffer object has its handle here, which is in no allocation.
    pub(crate) address: u64,
    /// The argument's place in the list.
    pub(crate) index: u32,
    /// Whether the runtime says that it points to `const`. Only OpenCL does.
    pub(crate) is_const: bool,
}

/// What the simulator says of a kernel that it stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KernelFault {
    /// Its kind.
    pub(crate) cause: Cause,
    /// Such as `write of 4 bytes out of bounds`.
    pub(crate) what: String,
    /// The line in the kernel, whose name is the function.
    pub(crate) location: Location,
}

/// When a piece of work ran on the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DeviceSpan {
    /// The number of the call that queued it.
    pub(crate) call: u64,
    /// When it started.
    pub(crate) start: Time,
    /// When it ended.
    pub(crate) end: Time,
}

/// A call to NCCL or RCCL. An operation is pending until the host knows that its stream has run it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NcclAction {
    /// `ncclCommInitRank`, which waits for all the ranks that have the same id.
    Init {
        /// A hash of that id, which is the same on each of them.
        communicator: u64,
        /// This one's rank in it.
        rank: u32,
        /// Its size.
        size: u32,
    },
    /// A collective, a send or a receive. The function's name says which.
    Operation(Box<NcclOperation>),
}

/// One rank's part in an operation of NCCL.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NcclOperation {
    /// As in [`NcclAction::Init`].
    pub(crate) communicator: u64,
    /// This one's rank in it.
    pub(crate) rank: u32,
    /// Its size.
    pub(crate) size: u32,
    /// For a send or a receive, the other rank.
    pub(crate) peer: Option<u32>,
    /// Whether it sends to `peer`.
    pub(crate) is_send: bool,
    /// The same for the operations of one `ncclGroupEnd`, which run together. It grows with time.
    pub(crate) group: u64,
    /// How many collectives came before it, or how many such calls with that peer.
    pub(crate) sequence: u64,
    /// Its count of elements.
    pub(crate) count: u64,
    /// The stream that it is queued on.
    pub(crate) stream: StreamId,
}
