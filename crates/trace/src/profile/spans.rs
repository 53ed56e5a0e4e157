//! Turns a process's log into the bars of a timeline, for both the page and the trace.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::{
    Profile,
    calls::{RowId, device_spans, kernel_of},
    ranks::end_of,
};
use crate::model::{
    Action, DeviceAction, Event, Layer, MpiAction, Peer, Process, StreamId, Time, Work,
};

/// What a span shows, in the order of a rank's lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Activity {
    Mpi,
    GpuCall,
    Kernel,
    /// A copy, a memset or an operation of NCCL, on the device.
    Copy,
}

/// Where a span ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Track {
    Thread(u16),
    Stream(StreamId),
}

/// A call on the host, or a piece of work on the device.
pub(super) struct Span {
    pub(super) activity: Activity,
    pub(super) track: Track,
    /// The number of the call, or of the one that queued the work.
    pub(super) call: u64,
    pub(super) row: RowId,
    pub(super) start: Time,
    /// It is never before `start`.
    pub(super) end: Time,
    /// Whether the call was still in progress at the job's end.
    pub(super) is_unfinished: bool,
    /// The size of its messages or its copy, or 0.
    pub(super) bytes: u64,
    /// The rank that it waited for, and for how many nanoseconds.
    pub(super) wait: Option<(u32, u64)>,
}

impl Profile<'_> {
    /// The spans of the process with this index, in the order of their starts.
    pub(super) fn spans(&self, index: usize) -> Vec<Span> {
        let process = &self.processes[index];
        let on_device = device_spans(process);
        let waits: HashMap<u64, _> =
            self.waits.0[index].iter().map(|wait| (wait.call.number, wait)).collect();
        let mut spans = Vec::new();
        for events in process.log.chunk_by(|a, b| a.call.number == b.call.number) {
            let call = &events[0].call;
            let Some(row) = self.calls.row_of(index, call, None) else { continue };
            let function = process.functions.get(call.function.0 as usize);
            let is_gpu_call = function.is_some_and(|function| function.layer != Layer::Mpi);
            let bytes = events.iter().map(|it| bytes_of(process, it)).fold(0, u64::saturating_add);
            let wait = waits
                .get(&call.number)
                .and_then(|wait| Some((self.processes.get(wait.late)?.rank?, wait.nanoseconds())));
            // A poll that succeeded stands for the ones before it, which are not in the log.
            let start = waits.get(&call.number).map_or(call.start, |it| it.start.min(call.start));
            spans.push(Span {
                activity: if is_gpu_call { Activity::GpuCall } else { Activity::Mpi },
                track: Track::Thread(call.thread),
                call: call.number,
                row,
                start,
                end: call.end.unwrap_or_else(|| end_of(process)).max(start),
                is_unfinished: call.end.is_none(),
                bytes,
                wait,
            });

            let queued = events.iter().find_map(|event| match event.action {
                Action::Device(DeviceAction::Enqueue { stream, .. }) => Some((stream, event)),
                _ => None,
            });
            if let Some((stream, event)) = queued
                && let Some(ran) = on_device.get(&call.number)
            {
                let kernel = kernel_of(event);
                spans.push(Span {
                    activity: if kernel.is_some() { Activity::Kernel } else { Activity::Copy },
                    track: Track::Stream(stream),
                    call: call.number,
                    row: self.calls.row_of(index, call, kernel).unwrap_or(row),
                    start: ran.start,
                    end: ran.end.max(ran.start),
                    is_unfinished: false,
                    bytes,
                    wait: None,
                });
            }
        }
        spans.sort_by_key(|span| span.start);
        spans
    }
}

/// The data that an event sent, received or copied. A collective's is only in the totals.
fn bytes_of(process: &Process, event: &Event) -> u64 {
    match &event.action {
        Action::Mpi(MpiAction::Send(message, _)) if message.peer != Peer::Null => {
            let size = process.datatypes.get(&message.buffer.datatype).map_or(0, |it| it.size);
            size.saturating_mul(message.buffer.count.try_into().unwrap_or(0))
        }
        Action::Mpi(MpiAction::Complete(done)) => done.matched.map_or(0, |it| it.bytes),
        Action::Device(DeviceAction::Enqueue { work: Work::Transfer { bytes, .. }, .. }) => *bytes,
        _ => 0,
    }
}

/// Spans that do not overlap, and their key.
pub(super) type Lane<'a, Key> = (Key, Vec<&'a Span>);

/// Puts spans with the same key in one lane, and opens another where they overlap, up to
/// `max_lanes` for each key. Also returns how many spans found no room.
pub(super) fn lanes<'a, Key: Copy + Ord>(
    spans: impl IntoIterator<Item = &'a Span>,
    key_of: fn(&Span) -> Key,
    max_lanes: usize,
) -> (Vec<Lane<'a, Key>>, u64) {
    let mut by_key: BTreeMap<Key, Vec<Vec<&Span>>> = BTreeMap::new();
    let mut left_out = 0;
    for span in spans {
        let lanes = by_key.entry(key_of(span)).or_default();
        let is_free = |lane: &&mut Vec<&Span>| lane.last().is_none_or(|it| it.end <= span.start);
        if let Some(lane) = lanes.iter_mut().find(is_free) {
            lane.push(span);
        } else if lanes.len() < max_lanes {
            lanes.push(vec![span]);
        } else {
            left_out += 1;
        }
    }
    let keyed = |(key, lanes): (Key, Vec<_>)| lanes.into_iter().map(move |lane| (key, lane));
    (by_key.into_iter().flat_map(keyed).collect(), left_out)
}
