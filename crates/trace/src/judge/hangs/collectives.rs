//! Tells which ranks a collective still lacks, and whether it can finish without them.

use std::collections::HashMap;

use super::{
    graph::{Graph, Node, StuckIf},
    messages::Match,
    operations::bytes_of,
    ranks::Ranks,
};
use crate::{
    judge::{
        matching::{Matching, Part},
        misuse::{Mismatches, mismatched_collectives},
    },
    model::{Channel, Collective, CollectiveKind, CommunicatorId, Job, Peer, Process},
};

/// The members of one communicator, as nodes.
struct Members {
    /// Stuck if all the members are.
    everyone: Node,
    /// For each member whose count is known, how many collectives it has started, in rising order.
    /// The node is stuck if that member or an earlier one is.
    by_progress: Vec<(u64, Node)>,
}

/// What one rank's collective waits for.
pub(super) struct Arrivals {
    pub(super) state: Match,
    /// If this is stuck, no call that could finish the collective will be made.
    pub(super) partners: Node,
    /// The ranks to name.
    pub(super) awaited: Node,
}

pub(super) struct Collectives<'a> {
    job: &'a Job,
    matching: &'a Matching<'a>,
    members: HashMap<CommunicatorId, Members>,
    /// They are looked for only once a collective has all its ranks.
    mismatches: Option<Mismatches>,
    /// Whether some ranks have left a collective that others are still in. Only their logs can
    /// tell whether they made the same call.
    pub(super) needs_logs: bool,
}

impl<'a> Collectives<'a> {
    pub(super) fn new(job: &'a Job, matching: &'a Matching<'a>) -> Self {
        Self { job, matching, members: HashMap::new(), mismatches: None, needs_logs: false }
    }

    /// Gives nothing for a communicator that is not followed.
    pub(super) fn arrivals(
        &mut self,
        part: &Part,
        ranks: &Ranks,
        graph: &mut Graph,
    ) -> Option<Arrivals> {
        let Collective { communicator: id, sequence, .. } = *part.collective;
        let communicator = self.job.communicators.get(&id)?;
        let all_members =
            communicator.members.iter().chain(communicator.other_group.iter().flatten());
        let started = |rank: u32| self.job.rank(rank)?.counts.of(Channel::Collectives(id));
        let Members { everyone, by_progress } = self.members.entry(id).or_insert_with(|| {
            let everyone =
                graph.add(StuckIf::AllAre, all_members.clone().map(|&m| ranks.in_mpi(m)));
            let mut counts: Vec<_> = all_members.filter_map(|&m| Some((started(m)?, m))).collect();
            counts.sort_unstable();
            let mut earlier = Node::FREE;
            let chain = counts.into_iter().map(|(count, member)| {
                earlier = graph.add(StuckIf::AnyIs, [earlier, ranks.in_mpi(member)]);
                (count, earlier)
            });
            Members { everyone, by_progress: chain.collect() }
        });
        let everyone = *everyone;

        let parts = self.matching.collectives.get(&(id, sequence)).map_or(&[][..], Vec::as_slice);
        let is_inter = communicator.other_group.is_some();
        let absent_count = by_progress.partition_point(|&(started, _)| started <= sequence);
        let Some(&(_, absent)) = by_progress[..absent_count].last() else {
            let find = || mismatched_collectives(self.job, self.matching);
            let mismatches = self.mismatches.get_or_insert_with(find);
            let latest = mismatches.range((id, 0)..=(id, sequence)).next_back();
            let differs = latest.is_some_and(|(key, is_in_step)| key.1 == sequence || !is_in_step);
            self.needs_logs |= !differs && parts.len() < by_progress.len();
            return Some(if differs {
                Arrivals { state: Match::Optional, partners: everyone, awaited: everyone }
            } else {
                Arrivals { state: Match::Found, partners: everyone, awaited: Node::FREE }
            });
        };

        let needed = match needs(part).filter(|_| !is_inter) {
            Some(Needs::Everyone) => Some(absent),
            Some(Needs::Root(root)) if started(root).is_some_and(|count| count <= sequence) => {
                Some(ranks.in_mpi(root))
            }
            _ => None,
        };
        Some(match needed {
            Some(needed) => Arrivals { state: Match::Missing, partners: needed, awaited: needed },
            None => Arrivals { state: Match::Unknown, partners: everyone, awaited: absent },
        })
    }
}

/// Whose arrival a rank's result depends on. MPI may also make it wait for the others.
enum Needs {
    Everyone,
    Root(u32),
}

fn needs(part: &Part) -> Option<Needs> {
    use CollectiveKind::*;
    let Collective { kind, root, receive, .. } = part.collective;
    if *kind == Barrier {
        return Some(Needs::Everyone);
    }
    // A rank that gets nothing from some others need not wait for them.
    let receive = receive.as_ref().filter(|blocks| blocks.for_each_rank.is_none())?;
    bytes_of(part.process, &receive.buffer).filter(|&bytes| bytes > 0)?;
    match (kind, root) {
        (Allreduce | Allgather | Alltoall | ReduceScatter, _) => Some(Needs::Everyone),
        (Reduce | Gather, Some(Peer::Rank { world, .. })) if *world == part.rank => {
            Some(Needs::Everyone)
        }
        (Bcast | Scatter, Some(Peer::Rank { world, .. })) => Some(Needs::Root(*world)),
        _ => None,
    }
}

/// An upper estimate of the data that passes through one rank in a collective.
pub(super) fn bytes_moved(job: &Job, process: &Process, collective: &Collective) -> u64 {
    use CollectiveKind::*;
    let members = job.communicators.get(&collective.communicator).map_or(1, |it| it.members.len());
    let is_per_rank = matches!(collective.kind, Gather | Scatter | Allgather | Alltoall);
    let sides = [&collective.send, &collective.receive].into_iter().flatten();
    let bytes = sides.map(|blocks| {
        let mut buffer = blocks.buffer;
        let largest = blocks.for_each_rank.iter().flatten().max_by_key(|(count, _)| count);
        (buffer.count, buffer.datatype) =
            largest.copied().unwrap_or((buffer.count, buffer.datatype));
        bytes_of(process, &buffer).unwrap_or_default()
    });
    bytes.max().unwrap_or_default().saturating_mul(if is_per_rank { members as u64 } else { 1 })
}
