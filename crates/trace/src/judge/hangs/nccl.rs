//! Adds NCCL's queued operations to the wait-for graph.
//!
//! An operation starts when the earlier groups on its stream have finished, and finishes when its
//! partners have started. So it can be stuck although every rank has queued its part.

use std::collections::{BTreeMap, HashMap};

use super::{
    graph::{Graph, Node, StuckIf},
    ranks::{Ranks, rank_of},
};
use crate::model::{Action, Channel, Job, NcclAction, NcclKind, NcclOperation, Process, StreamId};

/// Names one rank's operation: its communicator, its rank there, its kind and its sequence.
type OperationKey = (u64, u32, NcclKind, u64);

#[derive(Default)]
pub(super) struct Nccl {
    /// For each communicator, the index of the process that has each of its ranks.
    members: HashMap<u64, BTreeMap<u32, usize>>,
    /// For each pending operation, a node that is stuck if it will never start.
    starts: HashMap<OperationKey, Node>,
    /// For each collective, a node that is stuck if some rank's part will never start.
    collectives: HashMap<(u64, u64), Node>,
    /// For each communicator, a node that is stuck if no other process will join it.
    joins: HashMap<u64, Node>,
}

impl Nccl {
    pub(super) fn new(job: &Job, ranks: &Ranks, graph: &mut Graph) -> Self {
        let mut nccl = Self::default();
        for (index, process) in job.processes.iter().enumerate() {
            for channel in process.counts.by_channel.keys() {
                if let Channel::NcclJoins { communicator, rank } = *channel {
                    nccl.members.entry(communicator).or_default().insert(rank, index);
                }
            }
            for operation in pending_operations(process) {
                let start = graph.add_for_rank(StuckIf::AnyIs, rank_of(process));
                nccl.starts.insert(key_of(operation), start);
            }
        }
        for process in &job.processes {
            nccl.order_streams(job, process, ranks, graph);
        }
        nccl
    }

    fn order_streams(&mut self, job: &Job, process: &Process, ranks: &Ranks, graph: &mut Graph) {
        let mut groups: BTreeMap<(StreamId, u64), Vec<&NcclOperation>> = BTreeMap::new();
        for operation in pending_operations(process) {
            groups.entry((operation.stream, operation.group)).or_default().push(operation);
        }
        let mut last_on_stream = HashMap::new();
        for ((stream, _), operations) in groups {
            let previous = last_on_stream.get(&stream).copied().unwrap_or(Node::FREE);
            let end = graph.add(StuckIf::AnyIs, [previous]);
            for operation in operations {
                graph.connect(self.starts[&key_of(operation)], previous);
                let partners = self.partners(job, operation, ranks, graph);
                graph.connect(end, partners);
            }
            last_on_stream.insert(stream, end);
        }
    }

    /// A node that is stuck if a partner of `operation` will never start.
    pub(super) fn partners(
        &mut self,
        job: &Job,
        operation: &NcclOperation,
        ranks: &Ranks,
        graph: &mut Graph,
    ) -> Node {
        let (communicator, own_rank, kind, sequence) = key_of(operation);
        let Some(members) = self.members.get(&communicator) else { return Node::FREE };
        let start_of = |rank: u32, kind: NcclKind| {
            let pending = self.starts.get(&(communicator, rank, kind, sequence)).copied();
            let not_queued = || {
                let index = *members.get(&rank)?;
                let channel = Channel::NcclOperations { communicator, rank, kind };
                (job.processes[index].counts.of(channel)? <= sequence).then(|| ranks.process(index))
            };
            pending.or_else(not_queued).unwrap_or(Node::FREE)
        };
        match kind {
            NcclKind::SendTo(peer) => start_of(peer, NcclKind::ReceiveFrom(own_rank)),
            NcclKind::ReceiveFrom(peer) => start_of(peer, NcclKind::SendTo(own_rank)),
            NcclKind::Collective => {
                let parts = members.keys().map(|&rank| start_of(rank, kind));
                let node = self.collectives.entry((communicator, sequence));
                *node.or_insert_with(|| graph.add(StuckIf::AnyIs, parts))
            }
        }
    }

    /// The rank in `MPI_COMM_WORLD` that has this rank of a communicator.
    pub(super) fn world_rank(&self, job: &Job, communicator: u64, rank: u32) -> Option<u32> {
        Some(rank_of(&job.processes[*self.members.get(&communicator)?.get(&rank)?]))
    }

    /// If `ncclCommInitRank` still lacks ranks, a node that is stuck if they will never come.
    pub(super) fn joiners(
        &mut self,
        job: &Job,
        (communicator, size): (u64, u32),
        ranks: &Ranks,
        graph: &mut Graph,
    ) -> Option<Node> {
        let joined = self.members.get(&communicator)?;
        // Any process could take a missing rank, and only MPI tells which processes there are.
        if joined.len() >= size as usize || job.world_size == 0 {
            return None;
        }
        Some(*self.joins.entry(communicator).or_insert_with(|| ranks.everyone(job, graph)))
    }
}

fn pending_operations(process: &Process) -> impl Iterator<Item = &NcclOperation> {
    process.pending.iter().filter_map(|event| match &event.action {
        Action::Nccl(NcclAction::Operation(operation)) => Some(&**operation),
        _ => None,
    })
}

fn key_of(operation: &NcclOperation) -> OperationKey {
    (operation.communicator, operation.rank, kind_of(operation), operation.sequence)
}

pub(super) fn kind_of(operation: &NcclOperation) -> NcclKind {
    match operation.peer {
        None => NcclKind::Collective,
        Some(peer) if operation.is_send => NcclKind::SendTo(peer),
        Some(peer) => NcclKind::ReceiveFrom(peer),
    }
}
