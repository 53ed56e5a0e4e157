//! The recent uses of one allocation, and the rules by which one of them conflicts with MPI.
//!
//! A copy's addresses are known. Of a kernel only its pointers are, and a correct program may well
//! exchange an array's boundary rows while a kernel works on its interior. So an unfinished kernel
//! conflicts with a buffer only if something more points to it, which [`Evidence`] lists.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    ops::Range,
};

use super::{
    memory::{Allocation, Direction, MpiBuffer, overlap},
    ordering::{Ordering, Ticket},
};
use crate::model::{Call, KernelId, StreamId};

/// Older uses of an allocation are forgotten, which keeps the time for each MPI call bounded.
pub(super) const MAX_USES: usize = 128;

/// A piece of queued work's use of some memory.
#[derive(Clone)]
pub(super) struct Use {
    pub(super) ticket: Ticket,
    pub(super) call: Call,
    pub(super) stream: StreamId,
    /// A kernel is taken to reach from its pointer to the end of the allocation.
    pub(super) range: Range<u64>,
    pub(super) may_write: bool,
    pub(super) launch: Option<Launch>,
}

/// What is known of a kernel's use of one pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Launch {
    pub(super) kernel: KernelId,
    pub(super) threads: u64,
    /// The pointer's place among the arguments.
    pub(super) argument: u32,
    /// Whether the kernel got no other pointer that it may write through.
    pub(super) is_only_output: bool,
    /// Whether it is the only one, or the kernel's author has marked the inputs as `const`.
    pub(super) is_output: bool,
}

/// Why a piece of unfinished work is taken to use a buffer. The surest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// It is a copy, and their addresses overlap.
    Addresses,
    /// The buffer is all that the kernel can write.
    OnlyOutput,
    /// No finished work has written the data since it was last sent, so this kernel is to write it.
    NoFinishedWriter,
    /// No finished work has read the data since it was last received, so this kernel is to read it.
    NoFinishedReader,
    /// Each boundary has a launch of its own, and more boundaries are sent than have been waited for.
    UnfinishedBoundary,
}

impl Use {
    /// The evidence that holds whatever else the program does.
    pub(super) fn certain_conflict(&self, buffer: &MpiBuffer) -> Option<Evidence> {
        if !self.may_conflict(buffer) {
            return None;
        }
        let Some(launch) = self.launch else { return Some(Evidence::Addresses) };
        (launch.is_only_output && self.lies_within(buffer)).then_some(Evidence::OnlyOutput)
    }

    fn may_conflict(&self, buffer: &MpiBuffer) -> bool {
        (self.may_write || buffer.direction == Direction::Receive)
            && overlap(&self.range, &buffer.range)
    }

    fn lies_within(&self, buffer: &MpiBuffer) -> bool {
        buffer.range.start <= self.range.start && self.range.end <= buffer.range.end
    }
}

#[derive(Default)]
pub(super) struct History {
    uses: VecDeque<Use>,
    /// The ticket of the last use that was forgotten.
    forgotten: Option<Ticket>,
    /// For each range, the next ticket at the time that it was last sent, or received into.
    sent: HashMap<Range<u64>, Ticket>,
    received: HashMap<Range<u64>, Ticket>,
    /// A round is some uses and then the sends that follow them. These are the last round's.
    sent_in_round: HashSet<Range<u64>>,
    round_start: Option<Ticket>,
}

impl History {
    pub(super) fn add(&mut self, used: Use) {
        if !self.sent_in_round.is_empty() {
            (self.sent_in_round, self.round_start) = (HashSet::new(), Some(used.ticket));
        }
        if self.uses.len() == MAX_USES {
            self.forgotten = self.uses.pop_front().map(|oldest| oldest.ticket);
        }
        self.uses.push_back(used);
    }

    /// Notes that MPI is given `buffer`, and returns the work that it should have waited for.
    pub(super) fn give_to_mpi(
        &mut self,
        buffer: &MpiBuffer,
        allocation: Option<&Allocation>,
        ordering: &Ordering,
    ) -> Option<(Use, Evidence)> {
        let unfinished = self.uses.iter().rev().filter(|it| !ordering.has_finished(it.ticket));
        let certain = unfinished.filter_map(|it| Some((it, it.certain_conflict(buffer)?))).next();
        let certain = certain.map(|(used, evidence)| (used.clone(), evidence));
        // Other memory can only be copied to and from.
        let Some(allocation) = allocation else { return certain };

        let range = buffer.range.clone();
        let inferred = match buffer.direction {
            Direction::Send => {
                let previous = self.sent.insert(range.clone(), ordering.now());
                self.sent_in_round.insert(range);
                let writer = self.awaited_writer(buffer, allocation, previous, ordering);
                let boundary = || self.unfinished_boundary(buffer, ordering);
                (writer.map(|it| (it, Evidence::NoFinishedWriter)))
                    .or_else(|| boundary().map(|it| (it, Evidence::UnfinishedBoundary)))
            }
            Direction::Receive => {
                let previous = self.received.insert(range, ordering.now());
                let reader =
                    previous.and_then(|since| self.awaited_reader(buffer, since, ordering));
                reader.map(|it| (it, Evidence::NoFinishedReader))
            }
        };
        certain.or_else(|| inferred.map(|(used, evidence)| (used.clone(), evidence)))
    }

    /// The finished and the unfinished uses from `since` on, unless some have been forgotten.
    fn uses_since(&self, since: Option<Ticket>, ordering: &Ordering) -> Option<[Vec<&Use>; 2]> {
        if self.forgotten.is_some() && self.forgotten >= since {
            return None;
        }
        let uses = self.uses.iter().filter(|it| Some(it.ticket) >= since);
        Some(<[_; 2]>::from(uses.partition(|it| ordering.has_finished(it.ticket))))
    }

    /// See [`Evidence::NoFinishedWriter`].
    fn awaited_writer(
        &self,
        buffer: &MpiBuffer,
        allocation: &Allocation,
        previous_send: Option<Ticket>,
        ordering: &Ordering,
    ) -> Option<&Use> {
        let [finished, mut unfinished] = self.uses_since(previous_send, ordering)?;
        unfinished.retain(|it| it.launch.is_some() && it.may_conflict(buffer));
        // A whole array is written last by the newest kernel, and a boundary by the smallest.
        let newest = unfinished.iter().rfind(|it| it.lies_within(buffer));
        let smallest = unfinished.iter().min_by_key(|it| it.launch.map(|launch| launch.threads));
        let suspect = *newest.or(smallest)?;

        let is_forwarded =
            self.received.get(&buffer.range).is_some_and(|&at| Some(at) >= previous_send);
        let host_may_have_written =
            allocation.is_host_visible && previous_send.is_none() && !suspect.lies_within(buffer);
        if (is_forwarded && !suspect.lies_within(buffer)) || host_may_have_written {
            return None;
        }

        // A solver swaps two arrays at each step. Where no `const` tells which is the output, the step
        // before has this array as another argument of the same kernel, and did not write this boundary.
        let size = |range: &Range<u64>| range.end - range.start;
        let is_boundary =
            previous_send.is_some() && size(&buffer.range) <= size(&allocation.range) / 2;
        let launches = || unfinished.iter().filter_map(|it| it.launch);
        let kernels: HashSet<_> = launches().map(|it| it.kernel).collect();
        let arguments: HashSet<_> = launches().map(|it| (it.kernel, it.argument)).collect();
        let is_step_before = |launch: Launch| {
            is_boundary
                && kernels.contains(&launch.kernel)
                && !arguments.contains(&(launch.kernel, launch.argument))
        };
        let has_written = |it: &&Use| it.may_write && !it.launch.is_some_and(is_step_before);
        (!finished.iter().any(has_written)).then_some(suspect)
    }

    /// See [`Evidence::NoFinishedReader`].
    fn awaited_reader(
        &self,
        buffer: &MpiBuffer,
        since: Ticket,
        ordering: &Ordering,
    ) -> Option<&Use> {
        let [finished, unfinished] = self.uses_since(Some(since), ordering)?;
        let suspect =
            unfinished.into_iter().find(|it| it.launch.is_some() && it.may_conflict(buffer));
        suspect.filter(|_| finished.is_empty())
    }

    /// See [`Evidence::UnfinishedBoundary`].
    fn unfinished_boundary(&self, buffer: &MpiBuffer, ordering: &Ordering) -> Option<&Use> {
        let [finished, unfinished] = self.uses_since(self.round_start, ordering)?;
        let writers = unfinished.iter().filter(|it| it.may_conflict(buffer));
        let (suspect, smallest) =
            writers.filter_map(|&it| Some((it, it.launch?))).min_by_key(|(_, it)| it.threads)?;
        // Launches of one size alone are a pipeline of equal pieces, and have no interior.
        let mut launches = finished.iter().chain(&unfinished).filter_map(|it| it.launch);
        let has_interior = launches.any(|it| it.threads > smallest.threads);
        let waited_for = finished.iter().filter(|it| it.launch == Some(smallest)).count();
        (has_interior && (1..self.sent_in_round.len()).contains(&waited_for)).then_some(suspect)
    }
}
