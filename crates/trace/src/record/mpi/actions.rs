//! Decodes what MPI's calls did. Each list here is in the order of its enum in C.

use super::entries::*;
use crate::{model::*, record::entry::Entry};

const REDUCTIONS: [&str; 14] = [
    "MPI_SUM",
    "MPI_MAX",
    "MPI_MIN",
    "MPI_PROD",
    "MPI_LAND",
    "MPI_LOR",
    "MPI_LXOR",
    "MPI_BAND",
    "MPI_BOR",
    "MPI_BXOR",
    "MPI_MAXLOC",
    "MPI_MINLOC",
    "MPI_REPLACE",
    "MPI_NO_OP",
];

pub(super) fn decode(mut entry: Entry) -> Option<MpiAction> {
    Some(match entry.kind {
        INIT => MpiAction::Init,
        FINALIZE => MpiAction::Finalize,
        SEND => {
            use SendMode::*;
            let send: MessageEntry = entry.take()?;
            let mode = *[Standard, Buffered, Synchronous, Ready].get(usize::from(send.mode))?;
            MpiAction::Send(message(send)?, mode)
        }
        RECEIVE => MpiAction::Receive(message(entry.take()?)?),
        PROBE => MpiAction::Probe(message(entry.take()?)?),
        COLLECTIVE => MpiAction::Collective(Box::new(collective(entry)?)),
        WAIT_ALL => MpiAction::Wait { any: false },
        WAIT_ANY => MpiAction::Wait { any: true },
        COMPLETE => MpiAction::Complete(completion(entry.take()?)),
        CANCEL => MpiAction::Cancel(RequestId(entry.take()?)),
        FREE => MpiAction::Free(RequestId(entry.take()?)),
        NULL_ARGUMENT => MpiAction::NullArgument(entry.take_text()),
        _ => return None,
    })
}

fn request(id: u64) -> Option<RequestId> {
    (id != 0).then_some(RequestId(id))
}

fn buffer(entry: BufferEntry) -> Option<Buffer> {
    Some(Buffer {
        address: entry.address,
        count: entry.count,
        datatype: DatatypeId(entry.datatype),
        memory: *[Memory::Host, Memory::Device, Memory::InPlace].get(entry.memory as usize)?,
    })
}

fn peer(PeerEntry { given, world }: PeerEntry) -> Option<Peer> {
    match world {
        0.. | PEER_UNKNOWN => Some(Peer::Rank { given: given as u32, world: world as u32 }),
        PEER_ANY => Some(Peer::Any),
        PEER_NULL => Some(Peer::Null),
        PEER_ROOT => Some(Peer::Root),
        PEER_INVALID => Some(Peer::Invalid(given)),
        _ => None,
    }
}

fn message(entry: MessageEntry) -> Option<Message> {
    let tags = [Tag::Value(entry.tag as u32), Tag::Any, Tag::Invalid(entry.tag)];
    Some(Message {
        buffer: buffer(entry.buffer)?,
        peer: peer(entry.peer)?,
        tag: *tags.get(usize::from(entry.tag_kind))?,
        communicator: CommunicatorId(entry.communicator),
        request: request(entry.request),
    })
}

fn completion(entry: CompletionEntry) -> Completion {
    let envelope = |source| Envelope { source, tag: entry.tag, bytes: entry.bytes };
    Completion {
        request: request(entry.request),
        matched: u32::try_from(entry.source).ok().map(envelope),
        cancelled: entry.is_cancelled != 0,
        buffer_changed: entry.is_buffer_changed != 0,
    }
}

fn collective(mut entry: Entry) -> Option<Collective> {
    use CollectiveKind::*;
    let kinds = [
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
        Neighbor,
        Other,
    ];
    let head: CollectiveEntry = entry.take()?;
    let operation = match usize::from(head.reduction) {
        0 => None,
        1 => Some(Operation::Invalid),
        2 => Some(Operation::UserDefined),
        number => Some(Operation::Predefined(REDUCTIONS.get(number - 3)?)),
    };
    let mut side = |buffer: BufferEntry, count| match buffer.memory {
        MEMORY_IGNORED => Some(None),
        _ => blocks(buffer, count, &mut entry).map(Some),
    };
    Some(Collective {
        kind: *kinds.get(usize::from(head.kind))?,
        communicator: CommunicatorId(head.communicator),
        sequence: head.sequence,
        root: peer(head.root),
        operation,
        send: side(head.send, head.send_blocks)?,
        receive: side(head.receive, head.receive_blocks)?,
        request: request(head.request),
    })
}

/// One side of a collective, which takes its `count` blocks from `entry`.
fn blocks(side: BufferEntry, count: u16, entry: &mut Entry) -> Option<Blocks> {
    let buffer = buffer(side)?;
    if count == 0 {
        return Some(Blocks { buffer, for_each_rank: None });
    }
    match entry.take_many::<BlockEntry>(count.into()) {
        Some(each) => {
            let each = each.iter().map(|block| (block.count, DatatypeId(block.datatype as u32)));
            Some(Blocks { buffer, for_each_rank: Some(each.collect()) })
        }
        None if entry.is_cut => {
            // What is left of this side's counts must not be taken for the other side's.
            entry.bytes = &[];
            let buffer = Buffer { datatype: DatatypeId::UNKNOWN, ..buffer };
            Some(Blocks { buffer, for_each_rank: None })
        }
        None => None,
    }
}
