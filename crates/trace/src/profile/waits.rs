//! Finds the time in which a rank sat in MPI because another had not yet reached its matching call.
//!
//! That is a late sender, a late receiver of a message too large to buffer, or a late arrival at a
//! collective. The rest of a call's time is the transfer itself, and is no wait.

use std::collections::HashMap;

use super::{polling::early_starts, ranks::end_of};
use crate::{
    judge::matching::{Matching, Transfer},
    model::{Action, Call, Job, MpiAction, Peer, Process, RequestId, Time},
};

/// The clocks of two nodes may differ by this many nanoseconds, so a call can seem to end before the
/// one that it waited for began.
const CLOCK_ERROR: u64 = 50_000;

/// A time in which one rank waited for another.
#[derive(Clone, Copy)]
pub(super) struct Wait {
    /// The call that it waited in.
    pub(super) call: Call,
    pub(super) start: Time,
    /// When the late rank arrived.
    pub(super) end: Time,
    /// The index of the late rank's process.
    pub(super) late: usize,
    /// When the two were last in step. What delayed the late rank came after that.
    pub(super) in_step: Time,
}

impl Wait {
    pub(super) fn nanoseconds(&self) -> u64 {
        self.end - self.start
    }
}

/// For each process, its waits in their order. They do not overlap, and none is empty.
pub(super) struct Waits(pub(super) Vec<Vec<Wait>>);

/// A call that could not end before another rank had arrived at its own.
struct Dependency<'a> {
    call: &'a Call,
    late: usize,
    arrival: Time,
    /// Whether that was the last of a collective's ranks, which then all go on together.
    is_last_of_all: bool,
}

/// The dependencies of each process, while they are collected.
struct Dependencies<'a> {
    job: &'a Job,
    index_of_rank: HashMap<u32, usize>,
    /// For each process, the call that completed each request, or still waits for it.
    completers: Vec<HashMap<RequestId, &'a Call>>,
    of_process: Vec<Vec<Dependency<'a>>>,
}

impl Waits {
    /// The waits that ended by `log_end`. After that, some arrivals are not known.
    pub(super) fn of<'a>(job: &'a Job, matching: &Matching<'a>, log_end: Time) -> Self {
        let ranked = job.processes.iter().enumerate();
        let mut found = Dependencies {
            job,
            index_of_rank: ranked.filter_map(|(index, it)| Some((it.rank?, index))).collect(),
            completers: job.processes.iter().map(completers).collect(),
            of_process: job.processes.iter().map(|_| Vec::new()).collect(),
        };
        found.add_transfers(&matching.receives, &matching.sends);
        found.add_transfers(&matching.sends, &matching.receives);
        found.add_collectives(matching);
        found.add_finalize();
        let processes = job.processes.iter().zip(found.of_process);
        Self(processes.map(|(process, found)| waits_of(process, found, log_end)).collect())
    }
}

impl<'a> Dependencies<'a> {
    /// A rank's process and the call in which it waits for an operation that `start` began.
    fn waiter(
        &self,
        rank: u32,
        start: &'a Call,
        request: Option<RequestId>,
    ) -> Option<(usize, &'a Call)> {
        let index = *self.index_of_rank.get(&rank)?;
        let completer = |request| self.completers[index].get(&request).copied();
        Some((index, request.map_or(Some(start), completer)?))
    }

    /// A rank that never made its call was late until its own end.
    fn never_arrived(&self, rank: u32) -> Option<(Time, usize)> {
        let index = *self.index_of_rank.get(&rank)?;
        Some((end_of(&self.job.processes[index]), index))
    }

    fn add_transfers(&mut self, transfers: &[Transfer<'a>], partners: &[Transfer<'a>]) {
        for transfer in transfers.iter().filter(|transfer| transfer.is_certain) {
            let waiter = self.waiter(transfer.rank, transfer.call, transfer.message.request);
            let Some((waiter, call)) = waiter else { continue };
            let arrival = match (transfer.partner, transfer.message.peer) {
                (Some(partner), _) => {
                    let Transfer { rank, call, .. } = partners[partner];
                    self.index_of_rank.get(&rank).map(|&late| (call.start, late))
                }
                (None, Peer::Rank { world, .. }) if call.end.is_none() => self.never_arrived(world),
                (None, _) => None,
            };
            let Some((arrival, late)) = arrival else { continue };
            // A send that was over before its receive began did not depend on it. Nor does a receive
            // that was posted early show that the two ranks are in step.
            let is_send = transfer.mode.is_some();
            if !is_send || (call.start..call.end.unwrap_or(Time::MAX)).contains(&arrival) {
                let dependency = Dependency { call, late, arrival, is_last_of_all: false };
                self.of_process[waiter].push(dependency);
            }
        }
    }

    fn add_collectives(&mut self, matching: &Matching<'a>) {
        for ((communicator, _), parts) in &matching.collectives {
            let mut arrivals: Vec<(Time, usize)> = parts
                .iter()
                .filter_map(|part| Some((part.call.start, *self.index_of_rank.get(&part.rank)?)))
                .collect();
            let waiters: Vec<_> = parts
                .iter()
                .filter_map(|part| self.waiter(part.rank, part.call, part.collective.request))
                .collect();
            if waiters.iter().any(|(_, call)| call.end.is_none())
                && let Some(communicator) = self.job.communicators.get(communicator)
            {
                let absent = communicator.members.iter().filter(|&&member| {
                    parts.binary_search_by_key(&member, |part| part.rank).is_err()
                });
                arrivals.extend(absent.filter_map(|&member| self.never_arrived(member)));
            }
            self.add_meeting(arrivals, waiters);
        }
    }

    /// Ranks that finish early wait in `MPI_Finalize`, as in a barrier.
    fn add_finalize(&mut self) {
        let is_finalize = |action: &Action| matches!(action, Action::Mpi(MpiAction::Finalize));
        let (mut arrivals, mut waiters) = (Vec::new(), Vec::new());
        for (index, process) in self.job.processes.iter().enumerate() {
            if let Some(event) = process.log.iter().rfind(|event| is_finalize(&event.action)) {
                arrivals.push((event.call.start, index));
                waiters.push((index, &event.call));
            } else if let Some(rank) = process.rank {
                arrivals.extend(self.never_arrived(rank));
            }
        }
        self.add_meeting(arrivals, waiters);
    }

    /// Each rank depends on the last one that arrived before it left. That is true of a barrier, and
    /// also of a broadcast, whose root waits for nobody.
    fn add_meeting(&mut self, mut arrivals: Vec<(Time, usize)>, waiters: Vec<(usize, &'a Call)>) {
        arrivals.sort_unstable();
        for (waiter, call) in waiters {
            let left = call.end.map_or(Time::MAX, |end| end.saturating_add(CLOCK_ERROR));
            let before = arrivals.partition_point(|&(arrival, _)| arrival <= left);
            if let Some(&(arrival, late)) = arrivals[..before].last() {
                let is_last_of_all = before == arrivals.len();
                self.of_process[waiter].push(Dependency { call, late, arrival, is_last_of_all });
            }
        }
    }
}

fn completers(process: &Process) -> HashMap<RequestId, &Call> {
    let mut completers = HashMap::new();
    for event in &process.log {
        if let Action::Mpi(MpiAction::Complete(completion)) = &event.action {
            completers.extend(completion.request.map(|request| (request, &event.call)));
        }
    }
    for current in &process.current {
        for awaited in current.awaited.iter().filter_map(|&index| process.pending.get(index)) {
            let request = match &awaited.action {
                Action::Mpi(MpiAction::Send(it, _) | MpiAction::Receive(it)) => it.request,
                Action::Mpi(MpiAction::Collective(it)) => it.request,
                _ => None,
            };
            completers.extend(request.map(|request| (request, &current.call)));
        }
    }
    completers
}

/// A call waits until the last of the ranks that it depends on has arrived.
fn waits_of(process: &Process, mut dependencies: Vec<Dependency>, log_end: Time) -> Vec<Wait> {
    dependencies.sort_by_key(|dependency| (dependency.call.number, dependency.arrival));
    let early_starts = early_starts(process);
    let mut waits: Vec<Wait> = Vec::new();
    let mut last_met: HashMap<usize, Time> = HashMap::new();
    let mut last_met_all = 0;
    for of_call in dependencies.chunk_by(|a, b| a.call.number == b.call.number) {
        let Some(&Dependency { call, late, arrival, .. }) = of_call.last() else { continue };
        let end = arrival.min(call.end.unwrap_or_else(|| end_of(process)));
        let (start, &call) = early_starts.get(&call.number).copied().unwrap_or((call.start, call));
        // Threads that wait at the same time count once.
        let start = start.max(waits.last().map_or(0, |previous| previous.end));
        if start < end && end <= log_end {
            let met = last_met.get(&late).map_or(last_met_all, |&met| met.max(last_met_all));
            waits.push(Wait { call, start, end, late, in_step: met.min(start) });
        }
        for dependency in of_call {
            if dependency.is_last_of_all {
                last_met_all = dependency.arrival;
            } else {
                last_met.insert(dependency.late, dependency.arrival);
            }
        }
    }
    waits
}
