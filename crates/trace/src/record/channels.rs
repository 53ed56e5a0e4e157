//! Decodes the counts of a process's operations.

use super::format::{ChannelRow, Header};
use crate::model::{Channel, CommunicatorId, Counts, NcclKind};

/// As in `preload/record.h`.
const ALL_TAGS: u32 = u32::MAX;

pub(super) fn counts(rows: &[ChannelRow], header: &Header) -> Counts {
    let used = rows.iter().filter(|row| row.count > 0);
    Counts {
        by_channel: used.filter_map(|row| Some((channel(row)?, row.count))).collect(),
        lacks_tags: header.has_dropped_tags != 0,
        lacks_others: header.has_dropped_channels != 0,
    }
}

/// The kinds are in the order of `enum channel_kind`.
fn channel(&ChannelRow { communicator, kind, rank, detail, .. }: &ChannelRow) -> Option<Channel> {
    let (mpi, tag) = (CommunicatorId(communicator), (detail != ALL_TAGS).then_some(detail));
    let nccl = |kind| Channel::NcclOperations { communicator, rank, kind };
    Some(match kind {
        0 => Channel::Sends { communicator: mpi, destination: rank, tag },
        1 => Channel::Receives { communicator: mpi, source: rank, tag },
        2 => Channel::Collectives(mpi),
        3 => Channel::NcclJoins { communicator, rank },
        4 => nccl(NcclKind::Collective),
        5 => nccl(NcclKind::SendTo(detail)),
        6 => nccl(NcclKind::ReceiveFrom(detail)),
        _ => return None,
    })
}
