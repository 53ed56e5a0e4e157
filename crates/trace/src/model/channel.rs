//! Running counts of a process's operations. They tell whether an operation's partner has come and
//! gone, however long ago the log filled up.

use std::collections::HashMap;

use super::CommunicatorId;

/// A series of operations that are matched with their partners in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    /// The sends started to a rank of `MPI_COMM_WORLD`, with one tag or with any.
    Sends { communicator: CommunicatorId, destination: u32, tag: Option<u32> },
    /// The receives completed from one, likewise.
    Receives { communicator: CommunicatorId, source: u32, tag: Option<u32> },
    /// The collectives started on a communicator.
    Collectives(CommunicatorId),
    /// The calls that made this process a rank of an NCCL communicator.
    NcclJoins { communicator: u64, rank: u32 },
    /// The operations that one such rank has queued.
    NcclOperations { communicator: u64, rank: u32, kind: NcclKind },
}

/// What an operation of NCCL is matched with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NcclKind {
    /// A collective of every other rank.
    Collective,
    /// A receive of this rank.
    SendTo(u32),
    /// A send of this rank.
    ReceiveFrom(u32),
}

/// How many operations a process has made on each channel.
#[derive(Clone, Debug, Default)]
pub(crate) struct Counts {
    /// Each count here is exact.
    pub(crate) by_channel: HashMap<Channel, u64>,
    /// Whether a channel with a tag found no room, as when each step has its own tag.
    pub(crate) lacks_tags: bool,
    /// Whether another channel found none.
    pub(crate) lacks_others: bool,
}

impl Counts {
    /// The count, unless it may have been dropped.
    pub(crate) fn of(&self, channel: Channel) -> Option<u64> {
        let may_be_dropped = match channel {
            Channel::Sends { tag: Some(_), .. } | Channel::Receives { tag: Some(_), .. } => {
                self.lacks_tags
            }
            _ => self.lacks_others,
        };
        self.by_channel.get(&channel).copied().or((!may_be_dropped).then_some(0))
    }
}
