//! The nodes of the wait-for graph that stand for the processes.

use std::collections::HashMap;

use super::graph::{Graph, Node, StuckIf};
use crate::model::{Job, Phase, Process};

pub(super) struct Ranks {
    /// In the order of the job's. Each is stuck if the process will never make another call.
    processes: Vec<Node>,
    /// By rank. One that has called `MPI_Finalize` is stuck here, though it may still use NCCL.
    in_mpi: HashMap<u32, Node>,
    /// Stuck if some rank will never call `MPI_Finalize`.
    pub(super) not_finalizing: Node,
}

impl Ranks {
    pub(super) fn new(job: &Job, graph: &mut Graph) -> Self {
        let not_finalizing = graph.add(StuckIf::AnyIs, []);
        let mut ranks = Self { processes: Vec::new(), in_mpi: HashMap::new(), not_finalizing };
        for process in &job.processes {
            let mut node = graph.add_for_rank(StuckIf::AllAre, rank_of(process));
            ranks.processes.push(node);
            let Some(rank) = process.rank else { continue };
            match process.phase {
                // It may be a wrapper or a child, which only inherited the launcher's number.
                Phase::Started => continue,
                Phase::Initialized => graph.connect(not_finalizing, node),
                _ => node = graph.add_for_rank(StuckIf::AllAre, rank),
            }
            ranks.in_mpi.insert(rank, node);
        }
        ranks
    }

    pub(super) fn process(&self, index: usize) -> Node {
        self.processes[index]
    }

    /// A rank with no record may do anything.
    pub(super) fn in_mpi(&self, rank: u32) -> Node {
        self.in_mpi.get(&rank).copied().unwrap_or(Node::FREE)
    }

    /// A node that is stuck if the whole job is.
    pub(super) fn everyone(&self, job: &Job, graph: &mut Graph) -> Node {
        if self.in_mpi.len() < job.world_size as usize {
            return Node::FREE;
        }
        graph.add(StuckIf::AllAre, self.processes.iter().copied())
    }
}

/// A program with no MPI is rank 0.
pub(super) fn rank_of(process: &Process) -> u32 {
    process.rank.unwrap_or_default()
}
