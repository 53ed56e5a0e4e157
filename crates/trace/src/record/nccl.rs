//! Decodes the entries that `preload/gpu/nccl.c` writes, which are 64-bit words.

use super::{entry::Entry, format::DEVICE_ENTRIES};
use crate::model::{NcclAction, NcclOperation, StreamId};

const INIT: u16 = DEVICE_ENTRIES + 32;
const OPERATION: u16 = INIT + 1;

/// The values of `enum nccl_kind`.
const COLLECTIVE: u64 = 0;
const SEND: u64 = 1;

pub(super) fn nccl_action(mut entry: Entry) -> Option<NcclAction> {
    let [communicator, rank, size]: [u64; 3] = entry.take()?;
    let (rank, size) = (rank as u32, size as u32);
    match entry.kind {
        INIT => Some(NcclAction::Init { communicator, rank, size }),
        OPERATION => {
            let [kind, peer, group, sequence, count, stream]: [u64; 6] = entry.take()?;
            Some(NcclAction::Operation(Box::new(NcclOperation {
                communicator,
                rank,
                size,
                peer: (kind != COLLECTIVE).then_some(peer as u32),
                is_send: kind == SEND,
                group,
                sequence,
                count,
                stream: StreamId(stream),
            })))
        }
        _ => None,
    }
}
