//! Replays a process's log, and finds where MPI and the GPU's queued work have the same memory.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    history::{Evidence, History, Launch, MAX_USES, Use},
    kernels::Kernels,
    memory::{Allocation, Allocations, MpiBuffer, mpi_buffers},
    ordering::{Ordering, Ticket},
};
use crate::{
    Severity,
    model::{
        Action, Call, Completion, DeviceAction, Event, IncidentKind, Job, Layer, MpiAction,
        Process, RequestId, StreamId, StreamKind, Time, Work,
    },
};

/// An MPI call and a piece of queued work that use the same memory in no fixed order.
pub(super) struct Conflict {
    pub(super) mpi_call: Call,
    pub(super) buffer: MpiBuffer,
    pub(super) work: Use,
    /// The call that made the work's stream, unless that is a default stream.
    pub(super) stream_made_by: Option<Call>,
    pub(super) evidence: Evidence,
    pub(super) severity: Severity,
    /// Whether the work was queued after the MPI call, and before the wait for its request.
    pub(super) is_queued_later: bool,
}

/// The first conflict between each two call sites.
pub(super) fn find<'a>(
    job: &Job,
    process: &'a Process,
    kernels: &mut Kernels<'a>,
) -> Vec<Conflict> {
    if !process.functions.iter().any(|function| function.layer == Layer::Device) {
        return Vec::new();
    }
    let mut replay = Replay::default();
    let end = first_unfollowed(process).unwrap_or(Time::MAX);
    for event in process.log.iter().take_while(|event| event.call.start < end) {
        replay.allocations.replay(event);
        match &event.action {
            Action::Device(action) => replay.device_call(process, event, action, kernels),
            Action::Mpi(
                MpiAction::Complete(Completion { request: Some(request), .. })
                | MpiAction::Free(request),
            ) => replay.complete(*request),
            action => {
                for buffer in mpi_buffers(job, process, action) {
                    replay.give_to_mpi(event.call, buffer);
                }
            }
        }
    }
    let (mut conflicts, mut seen) = (replay.conflicts, HashSet::new());
    conflicts.retain(|it| seen.insert((it.mpi_call.stack, it.work.call.stack, it.severity as u8)));
    conflicts
}

/// After a callback, say, the host may know that work has finished without any wait that is recorded.
fn first_unfollowed(process: &Process) -> Option<Time> {
    let times = process.incidents.iter().filter_map(|incident| {
        let function = process.functions.get(incident.during.as_ref()?.call.function.0 as usize)?;
        let is_unfollowed = matches!(incident.kind, IncidentKind::Unfollowed(_));
        (is_unfollowed && function.layer != Layer::Mpi).then_some(incident.time)
    });
    times.min()
}

/// An allocation, by the number of the call that made it, or `None` for all other memory.
type Region = Option<u64>;

fn region(allocation: Option<&Allocation>) -> Region {
    allocation.map(|allocation| allocation.call.number)
}

#[derive(Default)]
struct Replay {
    ordering: Ordering,
    allocations: Allocations,
    stream_made_by: HashMap<StreamId, Option<Call>>,
    histories: HashMap<Region, History>,
    /// The buffers of the requests that have not completed, and where to find each request's.
    in_flight: HashMap<Region, BTreeMap<RequestId, Vec<(Call, MpiBuffer)>>>,
    regions_of: HashMap<RequestId, Vec<Region>>,
    conflicts: Vec<Conflict>,
}

impl Replay {
    fn device_call<'a>(
        &mut self,
        process: &'a Process,
        event: &Event,
        action: &DeviceAction,
        kernels: &mut Kernels<'a>,
    ) {
        match (action, self.ordering.replay(action)) {
            (DeviceAction::CreateStream { stream, kind, .. }, _) => {
                // A default stream is recorded by the call that first uses it.
                let is_made = *kind != StreamKind::Default
                    && process.name_of(event.call.function).contains("Create");
                self.stream_made_by.insert(*stream, is_made.then_some(event.call));
            }
            (DeviceAction::Enqueue { stream, work }, Some(ticket)) => {
                for used in self.uses(process, (ticket, event.call, *stream), work, kernels) {
                    self.queue(used);
                }
            }
            _ => {}
        }
    }

    fn uses<'a>(
        &self,
        process: &'a Process,
        (ticket, call, stream): (Ticket, Call, StreamId),
        work: &Work,
        kernels: &mut Kernels<'a>,
    ) -> Vec<Use> {
        let used =
            |range, may_write, launch| Use { ticket, call, stream, range, may_write, launch };
        let mut uses = match *work {
            Work::Transfer { ref reads, ref writes, .. } => {
                vec![used(reads.clone(), false, None), used(writes.clone(), true, None)]
            }
            Work::Kernel { kernel, threads, ref pointers } => {
                let declaration = kernels.declaration(process, kernel);
                let outputs = pointers.iter().filter(|it| declaration.may_write(it)).count();
                let uses = pointers.iter().filter_map(|pointer| {
                    let end = self.allocations.holding(pointer.address)?.range.end;
                    let may_write = declaration.may_write(pointer);
                    let is_only_output = may_write && outputs == 1;
                    let is_output = is_only_output || (may_write && outputs < pointers.len());
                    let argument = pointer.index;
                    let launch = Launch { kernel, threads, argument, is_only_output, is_output };
                    Some(used(pointer.address..end, may_write, Some(launch)))
                });
                uses.collect()
            }
        };
        uses.retain(|used| !used.range.is_empty());
        uses
    }

    fn queue(&mut self, used: Use) {
        let region = region(self.allocations.holding(used.range.start));
        let requests = self.in_flight.get(&region).into_iter().flat_map(|it| it.values().rev());
        let conflict = requests.flatten().take(MAX_USES).find_map(|(call, buffer)| {
            Some((*call, buffer.clone(), used.certain_conflict(buffer)?))
        });
        if let Some((call, buffer, evidence)) = conflict {
            self.report(call, buffer, used.clone(), evidence);
        }
        self.histories.entry(region).or_default().add(used);
    }

    fn give_to_mpi(&mut self, call: Call, buffer: MpiBuffer) {
        let allocation = self.allocations.holding(buffer.range.start);
        let region = region(allocation);
        let history = self.histories.entry(region).or_default();
        if let Some((used, evidence)) = history.give_to_mpi(&buffer, allocation, &self.ordering) {
            self.report(call, buffer.clone(), used, evidence);
        }
        if let Some(request) = buffer.request {
            self.regions_of.entry(request).or_default().push(region);
            self.in_flight
                .entry(region)
                .or_default()
                .entry(request)
                .or_default()
                .push((call, buffer));
        }
    }

    fn complete(&mut self, request: RequestId) {
        for region in self.regions_of.remove(&request).unwrap_or_default() {
            self.in_flight.entry(region).or_default().remove(&request);
        }
    }

    fn report(&mut self, mpi_call: Call, buffer: MpiBuffer, work: Use, evidence: Evidence) {
        let is_certain = match evidence {
            Evidence::Addresses | Evidence::OnlyOutput => true,
            // The host cannot have written it either.
            Evidence::NoFinishedWriter => {
                buffer.is_device_only && work.launch.is_some_and(|launch| launch.is_output)
            }
            Evidence::NoFinishedReader | Evidence::UnfinishedBoundary => false,
        };
        self.conflicts.push(Conflict {
            stream_made_by: self.stream_made_by.get(&work.stream).copied().flatten(),
            severity: if is_certain { Severity::Error } else { Severity::Warning },
            is_queued_later: work.call.number > mpi_call.number,
            mpi_call,
            buffer,
            work,
            evidence,
        });
    }
}
