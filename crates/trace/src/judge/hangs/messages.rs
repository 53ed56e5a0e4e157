//! Tells from the live counts whether a send or a receive has a partner.
//!
//! The pending operations alone cannot tell. A receive stays pending until its `MPI_Waitall`
//! returns, long after its message has come and the sender has moved on.

use std::collections::HashMap;

use crate::model::{Action, Channel, CommunicatorId, Job, Message, MpiAction, Peer, Process, Tag};

/// What is known of an operation's partner, from the best case to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    /// The operation needs nothing more.
    Done,
    /// Its partner has started, so the data is on its way or has arrived.
    Found,
    /// The counts that would tell were dropped.
    Unknown,
    /// It has none, but MPI may finish it all the same, as it may buffer a send.
    Optional,
    /// It has none, and cannot finish without.
    Missing,
}

/// The messages that a receive can take. `None` is a wildcard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Pattern {
    pub(super) destination: u32,
    pub(super) source: Option<u32>,
    pub(super) communicator: CommunicatorId,
    pub(super) tag: Option<u32>,
}

impl Pattern {
    pub(super) fn of_receive(rank: u32, message: &Message) -> Option<Self> {
        let source = match message.peer {
            Peer::Rank { world, .. } => Some(world),
            Peer::Any => None,
            _ => return None,
        };
        let tag = match message.tag {
            Tag::Value(tag) => Some(tag),
            Tag::Any => None,
            Tag::Invalid(_) => return None,
        };
        Some(Self { destination: rank, source, communicator: message.communicator, tag })
    }

    pub(super) fn of_send(rank: u32, message: &Message) -> Option<Self> {
        let (Peer::Rank { world, .. }, Tag::Value(tag)) = (message.peer, message.tag) else {
            return None;
        };
        let communicator = message.communicator;
        Some(Self { destination: world, source: Some(rank), communicator, tag: Some(tag) })
    }

    /// This pattern, and the same for any source.
    fn sources(self) -> [Self; 2] {
        [self, Self { source: None, ..self }]
    }

    fn any_tag(self) -> Self {
        Self { tag: None, ..self }
    }
}

/// The messages that were sent and not yet received, and the receives that are posted.
#[derive(Default)]
pub(super) struct Mail {
    /// How many such messages each pattern fits.
    unreceived: HashMap<Pattern, u64>,
    /// For each pattern with any tag, how many of those have a known tag.
    with_known_tag: HashMap<Pattern, u64>,
    /// The numbers of the calls that posted each pattern, in order.
    posted: HashMap<Pattern, Vec<u64>>,
    /// Whether some messages are in no count at all.
    lacks_totals: bool,
}

impl Mail {
    pub(super) fn of(job: &Job) -> Self {
        let mut mail = Self::default();
        for process in &job.processes {
            if let Some(rank) = process.rank {
                let has_uncounted_sends =
                    process.functions.iter().any(|it| it.name.starts_with("MPI_Isendrecv"));
                mail.lacks_totals |= process.counts.lacks_others || has_uncounted_sends;
                mail.add_sends(job, rank, process);
                mail.add_receives(rank, process);
            }
        }
        mail.posted.values_mut().for_each(|calls| calls.sort_unstable());
        mail
    }

    fn add_sends(&mut self, job: &Job, source: u32, process: &Process) {
        for (&channel, &sent) in &process.counts.by_channel {
            let Channel::Sends { communicator, destination, tag } = channel else { continue };
            let receives = Channel::Receives { communicator, source, tag };
            let received = job.rank(destination).and_then(|peer| peer.counts.of(receives));
            let left = received.map_or(0, |received| sent.saturating_sub(received));
            if left == 0 {
                continue;
            }
            let add = |count: &mut u64| *count = count.saturating_add(left);
            for pattern in
                (Pattern { destination, source: Some(source), communicator, tag }).sources()
            {
                add(self.unreceived.entry(pattern).or_default());
                if tag.is_some() {
                    add(self.with_known_tag.entry(pattern.any_tag()).or_default());
                }
            }
        }
    }

    fn add_receives(&mut self, rank: u32, process: &Process) {
        for (call, action) in super::under_way(process) {
            if let Action::Mpi(MpiAction::Receive(message)) = action
                && let Some(pattern) = Pattern::of_receive(rank, message)
            {
                self.posted.entry(pattern).or_default().push(call.number);
            }
        }
    }

    /// For the receive or the probe of the call with this number.
    pub(super) fn match_receive(&self, pattern: Pattern, call: u64) -> Match {
        let posted = self.posted.get(&pattern).map_or(&[][..], Vec::as_slice);
        let served_first = posted.partition_point(|&earlier| earlier < call) as u64;
        if self.count(pattern) > served_first {
            Match::Found
        } else if self.lacks_totals || (pattern.tag.is_some() && self.has_unknown_tags(pattern)) {
            Match::Unknown
        } else {
            Match::Missing
        }
    }

    pub(super) fn match_send(&self, pattern: Pattern) -> Match {
        let is_counted = !self.lacks_totals && !self.has_unknown_tags(pattern);
        match (is_counted, self.count(pattern), self.receives_for(pattern)) {
            (true, 0, _) => Match::Done,
            (_, _, 0) => Match::Optional,
            (true, sent, posted) if sent <= posted => Match::Found,
            _ => Match::Unknown,
        }
    }

    /// A message that no posted receive takes, and that differs from `wanted` only in its tag or
    /// only in its communicator.
    pub(super) fn near_miss(&self, wanted: Pattern) -> Option<Pattern> {
        let is_near = |sent: &Pattern| {
            let tag_fits = wanted.tag.is_none_or(|_| sent.tag == wanted.tag);
            sent.destination == wanted.destination
                && wanted.source.is_none_or(|_| sent.source == wanted.source)
                && tag_fits != (sent.communicator == wanted.communicator)
        };
        let sent = self.unreceived.keys().copied();
        sent.filter(|sent| sent.source.is_some() && sent.tag.is_some() && is_near(sent))
            .filter(|&sent| self.count(sent) > self.receives_for(sent))
            .min()
    }

    fn count(&self, pattern: Pattern) -> u64 {
        self.unreceived.get(&pattern).copied().unwrap_or_default()
    }

    fn has_unknown_tags(&self, pattern: Pattern) -> bool {
        let pattern = pattern.any_tag();
        self.count(pattern) > self.with_known_tag.get(&pattern).copied().unwrap_or_default()
    }

    /// How many posted receives could take this message.
    fn receives_for(&self, sent: Pattern) -> u64 {
        let patterns = [sent.sources(), sent.any_tag().sources()];
        let posted = patterns.as_flattened().iter().filter_map(|pattern| self.posted.get(pattern));
        posted.map(|calls| calls.len() as u64).sum()
    }
}
