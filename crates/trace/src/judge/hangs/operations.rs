//! Finds the partners of each operation that a call waits for.

use std::collections::HashMap;

use super::{
    collectives::{self, Collectives},
    graph::{Graph, Node, StuckIf},
    messages::{Mail, Match, Pattern},
    nccl::Nccl,
    ranks::{Ranks, rank_of},
    sentence::{Direction, Target},
};
use crate::{
    judge::matching::{Matching, Part},
    model::{
        Action, Buffer, Call, CommunicatorId, Job, Message, MpiAction, NcclAction, Peer, Process,
        SendMode,
    },
};

/// Something that a call waits for.
pub(super) struct Operation<'a> {
    pub(super) started_by: &'a Call,
    pub(super) state: Match,
    /// If this is stuck, the ranks at the other end will do nothing more for it.
    pub(super) partners: Node,
    /// The data that may be on its way.
    pub(super) bytes: u64,
    pub(super) target: Target,
}

/// Adds the operations that calls wait for to the graph.
pub(super) struct Builder<'a> {
    job: &'a Job,
    pub(super) graph: Graph,
    pub(super) ranks: Ranks,
    pub(super) mail: Mail,
    pub(super) collectives: Collectives<'a>,
    nccl: Nccl,
    senders: HashMap<CommunicatorId, Senders>,
}

/// Those who could serve a wildcard receive.
struct Senders {
    members: Node,
    /// For an intercommunicator, the other group's node and its ranks in rising order.
    other_group: Option<(Node, Vec<u32>)>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(job: &'a Job, matching: &'a Matching<'a>) -> Self {
        let mut graph = Graph::new();
        let ranks = Ranks::new(job, &mut graph);
        Self {
            job,
            mail: Mail::of(job),
            collectives: Collectives::new(job, matching),
            nccl: Nccl::new(job, &ranks, &mut graph),
            senders: HashMap::new(),
            ranks,
            graph,
        }
    }

    /// Gives nothing for what is not followed.
    pub(super) fn operation(
        &mut self,
        process: &'a Process,
        call: &'a Call,
        action: &'a Action,
    ) -> Option<Operation<'a>> {
        let (job, rank) = (self.job, rank_of(process));
        let (state, partners, bytes, target) = match action {
            Action::Mpi(MpiAction::Send(message, mode)) => {
                return self.transfer(process, call, message, Some(*mode));
            }
            Action::Mpi(MpiAction::Receive(message) | MpiAction::Probe(message)) => {
                return self.transfer(process, call, message, None);
            }
            Action::Mpi(MpiAction::Collective(collective)) => {
                let part = Part { rank, process, call, collective };
                let it = self.collectives.arrivals(&part, &self.ranks, &mut self.graph)?;
                let may_move_data = matches!(it.state, Match::Found | Match::Unknown);
                let bytes = collectives::bytes_moved(job, process, collective);
                let bytes = if may_move_data { bytes } else { 0 };
                (it.state, it.partners, bytes, Target::Ranks(it.awaited))
            }
            Action::Mpi(MpiAction::Finalize) => {
                let others = self.ranks.not_finalizing;
                (Match::Missing, others, 0, Target::Ranks(others))
            }
            Action::Nccl(NcclAction::Init { communicator, size, .. }) => {
                let key = (*communicator, *size);
                let others = self.nccl.joiners(job, key, &self.ranks, &mut self.graph)?;
                (Match::Missing, others, 0, Target::Ranks(others))
            }
            Action::Nccl(NcclAction::Operation(it)) => {
                let partners = self.nccl.partners(job, it, &self.ranks, &mut self.graph);
                let peer =
                    it.peer.and_then(|peer| self.nccl.world_rank(job, it.communicator, peer));
                let direction = if it.is_send { Direction::To } else { Direction::From };
                let target = peer.map_or(Target::Ranks(partners), |it| Target::Nccl(direction, it));
                let state = if partners == Node::FREE { Match::Found } else { Match::Missing };
                (state, partners, 0, target)
            }
            _ => return None,
        };
        Some(Operation { started_by: call, state, partners, bytes, target })
    }

    /// A send with this `mode`, or else a receive or a probe.
    fn transfer(
        &mut self,
        process: &Process,
        call: &'a Call,
        message: &Message,
        mode: Option<SendMode>,
    ) -> Option<Operation<'a>> {
        let rank = rank_of(process);
        let partners = match message.peer {
            Peer::Rank { world, .. } => self.ranks.in_mpi(world),
            Peer::Any => self.possible_senders(rank, message.communicator)?,
            _ => Node::FREE,
        };
        let state = match mode {
            _ if message.peer == Peer::Null => Match::Done,
            _ if !self.job.communicators.contains_key(&message.communicator) => return None,
            Some(SendMode::Buffered) => Match::Done,
            Some(_) => self.mail.match_send(Pattern::of_send(rank, message)?),
            None => self.mail.match_receive(Pattern::of_receive(rank, message)?, call.number),
        };
        let bytes = match state {
            Match::Found | Match::Unknown => bytes_of(process, &message.buffer).unwrap_or_default(),
            _ => 0,
        };
        let direction = if mode.is_some() { Direction::To } else { Direction::From };
        let target = Target::Message(direction, *message);
        Some(Operation { started_by: call, state, partners, bytes, target })
    }

    fn possible_senders(&mut self, rank: u32, id: CommunicatorId) -> Option<Node> {
        let communicator = self.job.communicators.get(&id)?;
        let senders = self.senders.entry(id).or_insert_with(|| {
            let mut node_of = |group: &[u32]| {
                self.graph.add(StuckIf::AllAre, group.iter().map(|&it| self.ranks.in_mpi(it)))
            };
            let other_group = communicator.other_group.clone().map(|mut group| {
                group.sort_unstable();
                (node_of(&group), group)
            });
            Senders { members: node_of(&communicator.members), other_group }
        });
        Some(match &senders.other_group {
            Some((node, group)) if group.binary_search(&rank).is_err() => *node,
            _ => senders.members,
        })
    }
}

pub(super) fn bytes_of(process: &Process, buffer: &Buffer) -> Option<u64> {
    let size = process.datatypes.get(&buffer.datatype)?.size;
    Some(size.saturating_mul(buffer.count.try_into().ok()?))
}
