//! Replays streams, events and waits, to tell which queued work the host knows to have finished.
//!
//! Queued work forms a graph. A wait marks what it waits for as finished, with all that comes
//! before it. Nothing is marked twice, so a whole replay takes linear time.

use std::{collections::HashMap, mem};

use crate::model::{DeviceAction, EventId, Scope, StreamId, StreamKind};

/// Stands for a piece of queued work. A later one compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket(usize);

#[derive(Default)]
pub(super) struct Ordering {
    /// For each ticket, those that it comes after. It is `None` once the work has finished.
    predecessors: Vec<Option<Vec<Ticket>>>,
    streams: HashMap<StreamId, Stream>,
    devices: HashMap<u32, Device>,
    events: HashMap<EventId, Option<Ticket>>,
}

struct Stream {
    device: u32,
    kind: StreamKind,
    /// What was queued last.
    last: Option<Ticket>,
    /// What all later work waits for. Only on an out-of-order queue does it differ from `last`.
    barrier: Option<Ticket>,
    /// On an out-of-order queue: the commands since that barrier, and what the next one waits for.
    since_barrier: Vec<Ticket>,
    wait_list: Vec<Ticket>,
}

#[derive(Default)]
struct Device {
    since_synchronize: Vec<Ticket>,
    last_on_default_stream: Option<Ticket>,
    /// What the blocking streams have queued since then.
    on_blocking_streams: Vec<Ticket>,
}

impl Stream {
    fn new(device: u32, kind: StreamKind) -> Self {
        Self { device, kind, last: None, barrier: None, since_barrier: vec![], wait_list: vec![] }
    }
}

impl Ordering {
    /// Replays one action, and returns the ticket of the work that it queued.
    pub(super) fn replay(&mut self, action: &DeviceAction) -> Option<Ticket> {
        match *action {
            DeviceAction::Enqueue { stream, .. } => return Some(self.queue(stream, None)),
            DeviceAction::CreateStream { stream, device, kind } => {
                self.streams.insert(stream, Stream::new(device, kind));
            }
            DeviceAction::RecordEvent { event, stream } => {
                let ticket = if self.stream(stream).kind == StreamKind::OutOfOrder {
                    self.stream(stream).last
                } else {
                    Some(self.queue(stream, None))
                };
                self.events.insert(event, ticket);
            }
            DeviceAction::WaitForEvent { stream, event } => {
                let awaited = self.events.get(&event).copied().flatten();
                if self.stream(stream).kind == StreamKind::OutOfOrder {
                    self.stream(stream).wait_list.extend(awaited);
                } else {
                    self.queue(stream, awaited);
                }
            }
            DeviceAction::Barrier(stream) => {
                self.barrier(stream);
            }
            DeviceAction::Synchronize(scope) => self.synchronize(scope),
            DeviceAction::Allocate { .. } | DeviceAction::Free { .. } => {}
        }
        None
    }

    /// Whether the host has waited for this work, or for work that comes after it.
    pub(super) fn has_finished(&self, ticket: Ticket) -> bool {
        self.predecessors[ticket.0].is_none()
    }

    /// The ticket that the next piece of work will get.
    pub(super) fn now(&self) -> Ticket {
        Ticket(self.predecessors.len())
    }

    fn stream(&mut self, id: StreamId) -> &mut Stream {
        self.streams.entry(id).or_insert_with(|| Stream::new(0, StreamKind::Blocking))
    }

    fn queue(&mut self, id: StreamId, awaited: Option<Ticket>) -> Ticket {
        let ticket = self.now();
        let stream = self.stream(id);
        let mut predecessors = mem::take(&mut stream.wait_list);
        predecessors.extend(awaited.into_iter().chain(stream.barrier));
        stream.last = Some(ticket);
        if stream.kind == StreamKind::OutOfOrder {
            stream.since_barrier.push(ticket);
        } else {
            stream.barrier = Some(ticket);
        }

        let (kind, device) = (stream.kind, stream.device);
        let device = self.devices.entry(device).or_default();
        device.since_synchronize.push(ticket);
        match kind {
            StreamKind::Default => {
                predecessors.append(&mut device.on_blocking_streams);
                predecessors.extend(device.last_on_default_stream.replace(ticket));
            }
            StreamKind::Blocking => {
                predecessors.extend(device.last_on_default_stream);
                device.on_blocking_streams.push(ticket);
            }
            StreamKind::NonBlocking | StreamKind::OutOfOrder => {}
        }
        self.predecessors.push(Some(predecessors));
        ticket
    }

    fn barrier(&mut self, id: StreamId) -> Ticket {
        let stream = self.stream(id);
        stream.wait_list.append(&mut stream.since_barrier);
        let ticket = self.queue(id, None);
        self.stream(id).barrier = Some(ticket);
        ticket
    }

    fn synchronize(&mut self, scope: Scope) {
        let mut finished = match scope {
            Scope::Device(device) => {
                mem::take(&mut self.devices.entry(device).or_default().since_synchronize)
            }
            Scope::Stream(id) => match self.stream(id).kind {
                StreamKind::Default | StreamKind::OutOfOrder => vec![self.barrier(id)],
                // An idle blocking stream does not wait for the default stream.
                StreamKind::Blocking | StreamKind::NonBlocking => {
                    Vec::from_iter(self.stream(id).last)
                }
            },
            Scope::Event(event) => Vec::from_iter(self.events.get(&event).copied().flatten()),
        };
        while let Some(ticket) = finished.pop() {
            finished.extend(self.predecessors[ticket.0].take().into_iter().flatten());
        }
    }
}
