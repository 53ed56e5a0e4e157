//! MPI's calls, in terms that are the same for every MPI.

use super::StackId;

/// What an MPI call did.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MpiAction {
    /// `MPI_Init` or `MPI_Init_thread`.
    Init,
    /// `MPI_Finalize`.
    Finalize,
    /// A send, blocking or not. `MPI_Start` gives one for a persistent request.
    Send(Message, SendMode),
    /// A receive, blocking or not.
    Receive(Message),
    /// A blocking probe, which takes no message. It has no buffer.
    Probe(Message),
    /// A collective, blocking or not. Making a communicator is one, on its parent.
    Collective(Box<Collective>),
    /// A wait or a test, before it is made.
    Wait {
        /// Whether one request is enough, as for `MPI_Waitany` and `MPI_Waitsome`.
        any: bool,
    },
    /// An operation has finished. A blocking receive or probe is followed by one with no request.
    Complete(Completion),
    /// `MPI_Cancel`.
    Cancel(RequestId),
    /// `MPI_Request_free`, on a request that was still active. A wait gives one too, for a send that
    /// MPI finished at once, if its handle is shared and so does not tell when it is waited for.
    Free(RequestId),
    /// A pointer for a result was null. It has the argument's name in the standard, such as `flag`.
    NullArgument(String),
}

/// Numbers the operations of one process. Unlike MPI's handles, it is never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RequestId(pub(crate) u64);

/// The same on every rank of a communicator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CommunicatorId(pub(crate) u64);

impl CommunicatorId {
    /// `MPI_COMM_NULL`, or a handle that is no communicator.
    pub(crate) const INVALID: Self = Self(0);
    /// `MPI_COMM_WORLD`.
    pub(crate) const WORLD: Self = Self(1);
    /// One that is not followed, such as one with processes of another job.
    pub(crate) const UNFOLLOWED: Self = Self(2);
}

/// A communicator's members, as ranks of `MPI_COMM_WORLD` in the communicator's order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Communicator {
    /// Its group. For an intercommunicator, the group that has the lowest rank.
    pub(crate) members: Vec<u32>,
    /// An intercommunicator's other group.
    pub(crate) other_group: Option<Vec<u32>>,
}

/// A source, a destination or a root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Peer {
    /// A member of the communicator.
    Rank {
        /// The number that the program gave.
        given: u32,
        /// Its rank in `MPI_COMM_WORLD`, or `u32::MAX` if the communicator's members are unknown.
        world: u32,
    },
    /// `MPI_ANY_SOURCE`.
    Any,
    /// `MPI_PROC_NULL`.
    Null,
    /// `MPI_ROOT`.
    Root,
    /// A number that is no member's.
    Invalid(i32),
}

/// A message's tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tag {
    /// From 0 to `MPI_TAG_UB`.
    Value(u32),
    /// `MPI_ANY_TAG`.
    Any,
    /// Any other number.
    Invalid(i32),
}

/// When a send may finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SendMode {
    /// When MPI chooses: it may buffer the message, or wait for the receive.
    Standard,
    /// At once.
    Buffered,
    /// When the receive has started.
    Synchronous,
    /// The receive must have started already.
    Ready,
}

/// One side of a point-to-point message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Message {
    /// The data.
    pub(crate) buffer: Buffer,
    /// The destination or the source.
    pub(crate) peer: Peer,
    /// The tag.
    pub(crate) tag: Tag,
    /// The communicator.
    pub(crate) communicator: CommunicatorId,
    /// The request of a non-blocking call.
    pub(crate) request: Option<RequestId>,
}

/// The buffer, count and datatype that a call was given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Buffer {
    /// Its address.
    pub(crate) address: u64,
    /// The count, as given.
    pub(crate) count: i64,
    /// The datatype.
    pub(crate) datatype: DatatypeId,
    /// Where it lies.
    pub(crate) memory: Memory,
}

/// Where a buffer lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Memory {
    /// The host can read it: pageable, pinned, managed or fine-grained shared memory.
    #[default]
    Host,
    /// Only the device can.
    Device,
    /// It is `MPI_IN_PLACE`.
    InPlace,
}

/// The end of an operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Completion {
    /// Its request, or `None` for the blocking call that this event belongs to.
    pub(crate) request: Option<RequestId>,
    /// For a receive or a probe, the message that it matched.
    pub(crate) matched: Option<Envelope>,
    /// Whether `MPI_Cancel` took effect.
    pub(crate) cancelled: bool,
    /// Whether a send's buffer differs from what it held at the start.
    pub(crate) buffer_changed: bool,
}

/// What a status tells of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Envelope {
    /// The sender's rank in `MPI_COMM_WORLD`.
    pub(crate) source: u32,
    /// The tag.
    pub(crate) tag: u32,
    /// The size.
    pub(crate) bytes: u64,
}

/// One rank's part in a collective.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Collective {
    /// Which collective it is. A blocking and a non-blocking one never match.
    pub(crate) kind: CollectiveKind,
    /// The communicator.
    pub(crate) communicator: CommunicatorId,
    /// How many collectives this rank had started on the communicator before.
    pub(crate) sequence: u64,
    /// The root, if it has one.
    pub(crate) root: Option<Peer>,
    /// The operation of a reduction.
    pub(crate) operation: Option<Operation>,
    /// What this rank sends, unless MPI ignores those arguments on this rank.
    pub(crate) send: Option<Blocks>,
    /// What it receives, likewise.
    pub(crate) receive: Option<Blocks>,
    /// The request of a non-blocking call.
    pub(crate) request: Option<RequestId>,
}

/// The collectives. Each includes its `v` and `w` forms, which the function's name tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CollectiveKind {
    Barrier,
    Bcast,
    Gather,
    Scatter,
    Allgather,
    Alltoall,
    Reduce,
    Allreduce,
    ReduceScatter,
    Scan,
    Exscan,
    /// One among a topology's neighbours.
    Neighbor,
    /// One that moves none of the program's data, such as `MPI_Comm_split` or `MPI_Win_create`.
    Other,
}

/// The data on one side of a collective.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Blocks {
    /// The buffer. Its count is that for each rank, unless `for_each_rank` has the counts.
    pub(crate) buffer: Buffer,
    /// The counts and datatypes of a `v` or `w` form, in the order of the ranks.
    pub(crate) for_each_rank: Option<Vec<(i64, DatatypeId)>>,
}

/// A reduction's operation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    /// One of MPI's own, such as `MPI_SUM`.
    Predefined(&'static str),
    /// From `MPI_Op_create`.
    UserDefined,
    /// `MPI_OP_NULL`, or a handle that is no operation.
    Invalid,
}

/// A key of [`Process::datatypes`](super::Process::datatypes). The default is an invalid datatype.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DatatypeId(pub(crate) u32);

impl DatatypeId {
    /// One of which nothing is known, or that MPI ignores. It is not among the process's datatypes.
    pub(crate) const UNKNOWN: Self = Self(1);
}

/// A datatype.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Datatype {
    /// What it is made of.
    pub(crate) signature: Signature,
    /// The bytes of data in one element.
    pub(crate) size: u64,
    /// The distance from one element to the next.
    pub(crate) extent: i64,
    /// Where an element's first byte lies, from the buffer's address.
    pub(crate) true_lower_bound: i64,
    /// The distance from its first byte to past its last. It has no gap if this equals `size`.
    pub(crate) true_extent: i64,
    /// The bytes that one element covers, in no order. It is empty if they are too irregular.
    pub(crate) layout: Vec<Stripes>,
}

/// Blocks of equal size at equal distances, such as a matrix's column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stripes {
    /// Where the first block lies, from the buffer's address.
    pub(crate) offset: i64,
    /// The size of each.
    pub(crate) bytes: u64,
    /// The distance from the start of one to the start of the next.
    pub(crate) stride: i64,
    /// How many there are.
    pub(crate) count: u64,
}

/// The sequence of basic types in a datatype, which is what a send and its receive must agree in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Signature {
    /// A predefined type, such as `MPI_DOUBLE`.
    Named(String),
    /// Each of these datatypes, so many times, in this order.
    Derived(Vec<(u64, DatatypeId)>),
    /// It was too large to record, or is of a kind that is not followed.
    Unknown,
}

/// An error that MPI raised.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MpiError {
    /// Its class, such as `MPI_ERR_TRUNCATE`.
    pub(crate) class: String,
    /// What `MPI_Error_string` says.
    pub(crate) text: String,
    /// Whether it ends the job. If not, the program has asked to handle errors itself.
    pub(crate) is_fatal: bool,
    /// Where it was raised. That may be in a call that is not recorded, such as `MPI_Type_commit`.
    pub(crate) stack: StackId,
}
