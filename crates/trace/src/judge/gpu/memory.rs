//! The memory that the GPU's runtime has allocated, and the memory that an MPI call is given.

use std::{collections::BTreeMap, ops::Range};

use crate::model::{
    Action, Buffer, Call, Collective, CollectiveKind, DeviceAction, Event, Job, Memory, Message,
    MpiAction, Peer, Process, RequestId,
};

/// An allocation by the GPU's runtime.
#[derive(Clone)]
pub(super) struct Allocation {
    pub(super) range: Range<u64>,
    pub(super) is_host_visible: bool,
    pub(super) call: Call,
}

/// The allocations that are live at one point of a replay.
#[derive(Default)]
pub(super) struct Allocations(BTreeMap<u64, Allocation>);

impl Allocations {
    /// Those that are live at the end of the log.
    pub(super) fn last_of(process: &Process) -> Self {
        let mut allocations = Self::default();
        process.log.iter().for_each(|event| allocations.replay(event));
        allocations
    }

    pub(super) fn replay(&mut self, event: &Event) {
        match event.action {
            Action::Device(DeviceAction::Allocate { ref range, is_host_visible }) => {
                let allocation =
                    Allocation { range: range.clone(), is_host_visible, call: event.call };
                self.0.insert(range.start, allocation);
            }
            Action::Device(DeviceAction::Free { address }) => drop(self.0.remove(&address)),
            _ => {}
        }
    }

    pub(super) fn holding(&self, address: u64) -> Option<&Allocation> {
        let (_, allocation) = self.0.range(..=address).next_back()?;
        allocation.range.contains(&address).then_some(allocation)
    }
}

/// Whether MPI reads a buffer or writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Send,
    Receive,
}

/// A buffer that an MPI call uses.
#[derive(Clone)]
pub(super) struct MpiBuffer {
    pub(super) direction: Direction,
    /// Addresses that it surely covers. If it has gaps, these are only its first block.
    pub(super) range: Range<u64>,
    pub(super) is_device_only: bool,
    pub(super) request: Option<RequestId>,
}

/// The buffers in which `action` moves any data.
pub(super) fn mpi_buffers(job: &Job, process: &Process, action: &Action) -> Vec<MpiBuffer> {
    let moves_data = |message: &Message| message.peer != Peer::Null && message.buffer.count > 0;
    let (request, sides) = match action {
        Action::Mpi(MpiAction::Send(message, _)) if moves_data(message) => {
            (message.request, vec![(Direction::Send, message.buffer)])
        }
        Action::Mpi(MpiAction::Receive(message)) if moves_data(message) => {
            (message.request, vec![(Direction::Receive, message.buffer)])
        }
        Action::Mpi(MpiAction::Collective(collective)) => {
            (collective.request, collective_sides(job, collective))
        }
        _ => return Vec::new(),
    };
    let used = |(direction, buffer): (Direction, Buffer)| {
        let (range, is_device_only) = (covered(process, &buffer), buffer.memory == Memory::Device);
        MpiBuffer { direction, range, is_device_only, request }
    };
    sides.into_iter().map(used).collect()
}

/// Each side of a collective, with the count of its whole buffer.
fn collective_sides(job: &Job, collective: &Collective) -> Vec<(Direction, Buffer)> {
    use CollectiveKind::{Allgather, Alltoall, Gather, Scatter};
    let communicator = job.communicators.get(&collective.communicator);
    let ranks = communicator.filter(|it| it.other_group.is_none()).map_or(1, |it| it.members.len());
    let is_in_place =
        collective.send.as_ref().is_some_and(|it| it.buffer.memory == Memory::InPlace);
    let send = if is_in_place { &collective.receive } else { &collective.send };

    let mut sides = Vec::new();
    for (direction, blocks) in [(Direction::Send, send), (Direction::Receive, &collective.receive)]
    {
        let Some(blocks) = blocks.as_ref().filter(|it| it.buffer.memory != Memory::InPlace) else {
            continue;
        };
        let mut buffer = blocks.buffer;
        if blocks.for_each_rank.is_some() {
            // The displacements are not recorded, so no address is sure to be covered.
            buffer.count = 0;
        } else if let (Alltoall, _)
        | (Scatter, Direction::Send)
        | (Gather | Allgather, Direction::Receive) = (collective.kind, direction)
        {
            buffer.count = buffer.count.saturating_mul(ranks as i64);
        }
        if buffer.count > 0 || blocks.for_each_rank.iter().flatten().any(|(count, _)| *count > 0) {
            sides.push((direction, buffer));
        }
    }
    sides
}

/// It is empty, at the buffer's address, if nothing is sure.
fn covered(process: &Process, buffer: &Buffer) -> Range<u64> {
    let Some(datatype) = process.datatypes.get(&buffer.datatype) else {
        return buffer.address..buffer.address;
    };
    let count = u64::try_from(buffer.count).unwrap_or_default();
    let start = buffer.address.wrapping_add_signed(datatype.true_lower_bound);
    let equals_size = |distance| u64::try_from(distance) == Ok(datatype.size);
    let bytes = match (equals_size(datatype.true_extent), equals_size(datatype.extent)) {
        (true, true) => datatype.size.saturating_mul(count),
        (true, false) => datatype.size * count.min(1),
        (false, _) => count.min(1),
    };
    start..start.saturating_add(bytes)
}

pub(super) fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}
