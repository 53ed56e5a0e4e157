//! Finds buffers that are changed or used again while a non-blocking call still owns them.

use std::collections::BTreeMap;

use causes::Cause;
use foldhash::{HashMap, HashSet};

use super::{Checker, footprint::Footprint, requests, rule};
use crate::{
    Severity,
    judge::folding::{Caller, Wording},
    model::{Action, Buffer, Call, MpiAction, Process, RequestId},
};

/// A new buffer is compared with no more of those around it than this.
const MAX_NEIGHBORS: usize = 32;

/// A call's use of a buffer.
struct Use<'a> {
    call: &'a Call,
    request: Option<RequestId>,
    is_written: bool,
    footprint: Footprint,
}

/// The buffers that requests own, by their first address.
#[derive(Default)]
struct InFlight<'a> {
    uses: BTreeMap<(i128, RequestId), Use<'a>>,
    starts: HashMap<RequestId, i128>,
    longest: i128,
}

impl<'a> InFlight<'a> {
    fn insert(&mut self, request: RequestId, new: Use<'a>) {
        let bounds = new.footprint.bounds();
        self.longest = self.longest.max(bounds.end - bounds.start);
        self.starts.insert(request, bounds.start);
        self.uses.insert((bounds.start, request), new);
    }

    fn remove(&mut self, request: RequestId) {
        if let Some(start) = self.starts.remove(&request) {
            self.uses.remove(&(start, request));
        }
    }

    fn overlapping(&self, footprint: &Footprint) -> Option<&Use<'a>> {
        let bounds = footprint.bounds();
        let near = (bounds.start - self.longest, RequestId(0))..(bounds.end, RequestId(0));
        let mut near = self.uses.range(near).rev().take(MAX_NEIGHBORS).map(|(_, known)| known);
        near.find(|known| known.footprint.overlaps(footprint))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn check_buffers(&mut self) {
        // A request that found no slot has no completion in the log, and would seem to last.
        for process in self.job.processes.iter().filter(|it| it.dropped.operations == 0) {
            self.check_buffers_of(process);
        }
    }

    fn check_buffers_of(&mut self, process: &'a Process) {
        // A missing wait has its own finding, and a buffer that is used again follows from it.
        let leaked = requests::leaked(process).filter(|_| !self.has_failed_rank);
        let mut reported: HashSet<RequestId> = leaked.map(|(_, request)| request).collect();
        let (mut read, mut written) = (InFlight::default(), InFlight::default());
        let mut started = HashMap::default();

        for (index, event) in process.log.iter().enumerate() {
            let Action::Mpi(action) = &event.action else { continue };
            if let Some(request) = requests::started_by(action) {
                started.insert(request, &event.call);
            }
            if let Some(request) = ended_by(action) {
                read.remove(request);
                written.remove(request);
                let changed = matches!(action, MpiAction::Complete(done) if done.buffer_changed);
                let start = started.remove(&request);
                if let Some(start) = start.filter(|_| changed && !reported.contains(&request)) {
                    self.report_change(process, start, &event.call);
                }
            }
            let uses = self.uses(process, index, &event.call, action);
            for new in uses.iter().flatten() {
                let owner = written.overlapping(&new.footprint);
                let owner =
                    owner.or_else(|| read.overlapping(&new.footprint).filter(|_| new.is_written));
                if let Some(owner) = owner
                    && owner.request.is_some_and(|request| reported.insert(request))
                {
                    self.report_overlap(process, owner, new);
                }
            }
            for new in uses.into_iter().flatten() {
                if let Some(request) = new.request {
                    if new.is_written { &mut written } else { &mut read }.insert(request, new);
                }
            }
        }
    }

    /// What the event at `index` of the log reads, and what it writes.
    fn uses(
        &self,
        process: &Process,
        index: usize,
        call: &'a Call,
        action: &MpiAction,
    ) -> [Option<Use<'a>>; 2] {
        let (reads, writes) = match action {
            MpiAction::Send(message, _) => (Footprint::of_message(process, message), None),
            MpiAction::Receive(message) => {
                let mut message = *message;
                message.buffer = self.filled_part(process, index).unwrap_or(message.buffer);
                (None, Footprint::of_message(process, &message))
            }
            MpiAction::Collective(collective) => {
                let [send, receive] = [&collective.send, &collective.receive]
                    .map(|side| Footprint::of_first_block(process, collective, side.as_ref()?));
                (send, receive)
            }
            _ => (None, None),
        };
        let request = requests::started_by(action);
        [(reads, false), (writes, true)].map(|(footprint, is_written)| {
            Some(Use { call, request, is_written, footprint: footprint? })
        })
    }

    /// The part of a receive's buffer that its message filled. Programs often give a generous count.
    fn filled_part(&self, process: &Process, index: usize) -> Option<Buffer> {
        let receives = &self.matching.receives;
        let found =
            receives.binary_search_by_key(&(process.rank?, index), |it| (it.rank, it.event));
        let receive = &receives[found.ok()?];
        let buffer = receive.message.buffer;
        let size = process.datatypes.get(&buffer.datatype)?.size;
        let count = receive.completion?.1.matched?.bytes.checked_div(size)?;
        Some(Buffer { count: buffer.count.min(count.try_into().ok()?), ..buffer })
    }

    fn report_change(&mut self, process: &'a Process, start: &Call, end: &Call) {
        let callers = [start, end].map(|call| Caller::of(process, call));
        let rule = rule(Cause::MpiBufferInUse, Severity::Error, "changed");
        self.findings.add(rule, callers, |[start, end]| {
            Wording::new(
                format!(
                    "rank {} changes the buffer of {start} before {end} completes it",
                    start.rank
                ),
                "Write to the buffer only after the wait, or send a copy of it.",
            )
        });
    }

    fn report_overlap(&mut self, process: &'a Process, owner: &Use, new: &Use) {
        // A partial overlap is a slip in an index or a count. The very same buffer may be meant,
        // as in a benchmark that never reads what arrives.
        let is_same = owner.footprint.bounds() == new.footprint.bounds();
        let severity = if is_same { Severity::Warning } else { Severity::Error };
        let callers = [new, owner].map(|it| Caller::of(process, it.call));
        self.findings.add(rule(Cause::MpiBufferInUse, severity, "overlap"), callers, |[later, earlier]| {
            let does = if new.is_written { "receives into" } else { "sends from" };
            let still = if owner.is_written { "receiving into" } else { "sending from" };
            let what = if is_same { "the buffer" } else { "memory" };
            let mut wording = Wording::new(
                format!("on rank {}, {later} {does} {what} that {earlier} is still {still}", later.rank),
                format!("Wait for the request of {earlier} first, or use buffers that do not overlap."),
            );
            if is_same {
                wording.details.push("That is harmless only if nothing reads the data.".into());
            }
            wording
        });
    }
}

/// The request whose buffer the program may have back after this action.
fn ended_by(action: &MpiAction) -> Option<RequestId> {
    match action {
        MpiAction::Complete(completion) => completion.request,
        MpiAction::Free(request) | MpiAction::Cancel(request) => Some(*request),
        _ => None,
    }
}
