//! Pairs each send with the receive that took it, and groups the ranks' parts in each collective.
//!
//! Messages do not overtake each other: among those with the same sender, receiver, communicator
//! and tag, the nth send is taken by the nth receive. A wildcard receive counts with the source and
//! the tag that its status gave. A log holds a process's first calls, so this is true of a full
//! log too.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};

use crate::model::{
    Action, Call, Collective, CommunicatorId, Completion, IncidentKind, Job, Message, MpiAction,
    Peer, Process, RequestId, SendMode, Tag,
};

/// How many wildcard receives with no status are traced for one rank and communicator. Each takes
/// a search through all that was sent there.
const MAX_SEARCHES: usize = 8;

/// Which calls of a job belong together.
#[derive(Default)]
pub(crate) struct Matching<'a> {
    /// The logged sends, by rank and then in the order of its log. One that has a bad argument, was
    /// cancelled or goes to `MPI_PROC_NULL` is left out.
    pub(crate) sends: Vec<Transfer<'a>>,
    /// The logged receives, likewise.
    pub(crate) receives: Vec<Transfer<'a>>,
    /// The ranks' parts in each collective, by communicator and sequence, in the order of the
    /// ranks. One that is under way is here even if it came after the end of the log.
    pub(crate) collectives: BTreeMap<(CommunicatorId, u64), Vec<Part<'a>>>,
}

/// A send or a receive.
#[derive(Clone, Copy)]
pub(crate) struct Transfer<'a> {
    pub(crate) rank: u32,
    pub(crate) process: &'a Process,
    /// The index of its event in the process's log.
    pub(crate) event: usize,
    /// The call that started it.
    pub(crate) call: &'a Call,
    pub(crate) message: &'a Message,
    /// A send's mode.
    pub(crate) mode: Option<SendMode>,
    /// The logged call that completed it, and how. A blocking send has none.
    pub(crate) completion: Option<(&'a Call, &'a Completion)>,
    /// The other side: an index into [`Matching::receives`] for a send, and the reverse.
    pub(crate) partner: Option<usize>,
    /// Whether `partner`, or the lack of one, is beyond doubt. It is not if threads raced, if a
    /// wildcard's or a cancel's outcome is unknown, or if the partner may lie past a log's end.
    pub(crate) is_certain: bool,
}

/// One rank's part in a collective.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub(crate) rank: u32,
    pub(crate) process: &'a Process,
    pub(crate) call: &'a Call,
    pub(crate) collective: &'a Collective,
}

/// What was sent to one rank on one communicator, and its receives there.
#[derive(Default)]
struct Inbox {
    sends: Vec<usize>,
    receives: Vec<usize>,
}

/// The transfers of an [`Inbox`] that have one source and one tag.
#[derive(Default)]
struct Channel {
    sends: Vec<usize>,
    receives: Vec<usize>,
    not_taken: VecDeque<usize>,
}

impl<'a> Matching<'a> {
    pub(crate) fn of(job: &'a Job) -> Self {
        let mut matching = Self::default();
        for process in &job.processes {
            if let Some(rank) = process.rank {
                matching.add_transfers(rank, process);
                matching.add_collectives(rank, process);
            }
        }

        let mut inboxes: HashMap<(u32, CommunicatorId), Inbox> = HashMap::default();
        for (index, send) in matching.sends.iter().enumerate() {
            if let Peer::Rank { world, .. } = send.message.peer {
                inboxes.entry((world, send.message.communicator)).or_default().sends.push(index);
            }
        }
        for (index, receive) in matching.receives.iter().enumerate() {
            let key = (receive.rank, receive.message.communicator);
            inboxes.entry(key).or_default().receives.push(index);
        }
        let all_are_whole = (0..job.world_size).all(|rank| has_whole_log(job, rank));
        for inbox in inboxes.values() {
            matching.pair(inbox, all_are_whole);
        }

        // The messages of `MPI_Isendrecv` are not recorded, and would shift the pairs.
        let mut functions = job.processes.iter().flat_map(|process| &process.functions);
        let lacks_messages = functions.any(|function| function.name.starts_with("MPI_Isendrecv"));
        for transfer in matching.sends.iter_mut().chain(&mut matching.receives) {
            transfer.is_certain &= !lacks_messages;
            if transfer.partner.is_none() {
                transfer.is_certain &= match transfer.message.peer {
                    Peer::Rank { world, .. } => has_whole_log(job, world),
                    _ => all_are_whole,
                };
            }
        }
        matching
    }

    /// Each send with the receive that took it, or will take it. Some pairs may not be certain.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&Transfer<'a>, &Transfer<'a>)> {
        self.sends.iter().filter_map(|send| Some((send, &self.receives[send.partner?])))
    }

    fn add_transfers(&mut self, rank: u32, process: &'a Process) {
        let mut of_request = HashMap::default();
        let mut of_call = HashMap::default();
        let mut asked_to_cancel: HashSet<RequestId> = HashSet::default();
        for event in &process.log {
            match &event.action {
                Action::Mpi(MpiAction::Complete(completion)) => {
                    match completion.request {
                        Some(request) => of_request.insert(request, (&event.call, completion)),
                        None => of_call.insert(event.call.number, (&event.call, completion)),
                    };
                }
                Action::Mpi(MpiAction::Cancel(request)) => _ = asked_to_cancel.insert(*request),
                _ => {}
            }
        }
        let refused = refused_calls(process);

        for (index, event) in process.log.iter().enumerate() {
            let (message, mode) = match &event.action {
                Action::Mpi(MpiAction::Send(message, mode)) => (message, Some(*mode)),
                Action::Mpi(MpiAction::Receive(message)) => (message, None),
                _ => continue,
            };
            let completion = match (message.request, mode) {
                (Some(request), _) => of_request.get(&request).copied(),
                (None, None) => of_call.get(&event.call.number).copied(),
                (None, Some(_)) => None,
            };
            let was_cancelled = completion.is_some_and(|(_, completion)| completion.cancelled);
            if was_cancelled || !is_followed(message) || refused.contains(&event.call.number) {
                continue;
            }
            let may_be_cancelled = completion.is_none()
                && message.request.is_some_and(|request| asked_to_cancel.contains(&request));
            let list = if mode.is_some() { &mut self.sends } else { &mut self.receives };
            list.push(Transfer {
                rank,
                process,
                event: index,
                call: &event.call,
                message,
                mode,
                completion,
                partner: None,
                is_certain: !may_be_cancelled,
            });
        }
    }

    fn add_collectives(&mut self, rank: u32, process: &'a Process) {
        let events = process.log.iter().chain(&process.pending);
        let current = process
            .current
            .iter()
            .flat_map(|current| current.actions.iter().map(move |action| (&current.call, action)));
        for (call, action) in events.map(|event| (&event.call, &event.action)).chain(current) {
            let Action::Mpi(MpiAction::Collective(collective)) = action else { continue };
            if !is_known(collective.communicator) {
                continue;
            }
            let key = (collective.communicator, collective.sequence);
            let parts = self.collectives.entry(key).or_default();
            // A call that is under way may be in the log too.
            if parts.last().is_none_or(|last| last.rank != rank) {
                parts.push(Part { rank, process, call, collective });
            }
        }
    }

    fn pair(&mut self, inbox: &Inbox, all_are_whole: bool) {
        let mut channels: HashMap<(u32, u32), Channel> = HashMap::default();
        for &index in &inbox.sends {
            if let Some(key) = self.sends[index].source_and_tag() {
                let channel = channels.entry(key).or_default();
                channel.sends.push(index);
                channel.not_taken.push_back(index);
            }
        }

        let mut searches = 0;
        // Once a receive has taken an unknown message, all later pairs may be off by one.
        let mut is_in_step = true;
        for &index in &inbox.receives {
            let receive = self.receives[index];
            let mut key = receive.source_and_tag();
            if key.is_none() {
                searches += 1;
                if searches <= MAX_SEARCHES && receive.is_certain {
                    let (first, is_only) = self.first_match(inbox, receive.message);
                    let knows_all = all_are_whole || receive.message.peer != Peer::Any;
                    key = first.filter(|_| is_only);
                    is_in_step &= is_only && knows_all && receive.process.dropped.calls == 0;
                } else {
                    is_in_step = false;
                }
            }
            self.receives[index].is_certain &= is_in_step;
            let Some(key) = key else { continue };
            let channel = channels.entry(key).or_default();
            channel.receives.push(index);
            if let Some(send) = channel.not_taken.pop_front() {
                self.sends[send].partner = Some(index);
                self.receives[index].partner = Some(send);
            }
        }

        for channel in channels.values() {
            let is_ordered = is_ordered(&self.sends, &channel.sends)
                && is_ordered(&self.receives, &channel.receives);
            for &index in &channel.receives {
                self.receives[index].is_certain &= is_ordered;
            }
            for &index in &channel.sends {
                let send = &mut self.sends[index];
                send.is_certain = match send.partner {
                    Some(receive) => self.receives[receive].is_certain,
                    None => is_ordered && is_in_step,
                };
            }
        }
    }

    /// The source and tag of the first message that `receive` can still take, and whether no other
    /// rank has sent one too.
    fn first_match(&self, inbox: &Inbox, receive: &Message) -> (Option<(u32, u32)>, bool) {
        let mut fitting = inbox.sends.iter().map(|&index| &self.sends[index]).filter(|send| {
            send.partner.is_none()
                && (receive.tag == Tag::Any || receive.tag == send.message.tag)
                && !matches!(receive.peer, Peer::Rank { world, .. } if world != send.rank)
        });
        let Some(first) = fitting.next() else { return (None, true) };
        (first.source_and_tag(), fitting.all(|other| other.rank == first.rank))
    }
}

impl Transfer<'_> {
    /// The message's sender and tag, unless a wildcard receive has no status.
    fn source_and_tag(&self) -> Option<(u32, u32)> {
        match (self.message.peer, self.message.tag) {
            (_, Tag::Value(tag)) if self.mode.is_some() => Some((self.rank, tag)),
            (Peer::Rank { world, .. }, Tag::Value(tag)) => Some((world, tag)),
            _ => self.completion?.1.matched.map(|envelope| (envelope.source, envelope.tag)),
        }
    }
}

/// Whether MPI surely saw all these transfers, and in this order.
fn is_ordered(transfers: &[Transfer], indexes: &[usize]) -> bool {
    let raced = |pair: &[usize]| {
        let (first, second) = (transfers[pair[0]].call, transfers[pair[1]].call);
        first.thread != second.thread && first.end.is_none_or(|end| end >= second.start)
    };
    let may_be_cancelled = |&index: &usize| !transfers[index].is_certain;
    !indexes.windows(2).any(raced) && !indexes.iter().any(may_be_cancelled)
}

/// Whether the log of `rank` has all the calls that it made.
pub(crate) fn has_whole_log(job: &Job, rank: u32) -> bool {
    job.rank(rank).is_some_and(|process| process.dropped.calls == 0)
}

fn is_known(communicator: CommunicatorId) -> bool {
    ![CommunicatorId::INVALID, CommunicatorId::UNFOLLOWED].contains(&communicator)
}

fn is_followed(message: &Message) -> bool {
    is_known(message.communicator)
        && matches!(message.peer, Peer::Rank { .. } | Peer::Any)
        && !matches!(message.tag, Tag::Invalid(_))
        && message.buffer.count >= 0
}

/// The numbers of the calls that MPI did not carry out. A truncated receive still took its message.
fn refused_calls(process: &Process) -> HashSet<u64> {
    let refused = process.incidents.iter().filter(|incident| {
        matches!(&incident.kind, IncidentKind::MpiError(error) if error.class != "MPI_ERR_TRUNCATE")
    });
    refused.filter_map(|incident| Some(incident.during.as_ref()?.call.number)).collect()
}
