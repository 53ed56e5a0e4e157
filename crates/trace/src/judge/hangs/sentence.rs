//! Groups the ranks that wait alike, and says in words what they wait for.

use std::collections::HashMap;

use super::{
    graph::{Graph, Node},
    ranks::rank_of,
};
use crate::{
    Site, Symbols,
    judge::rank_list::RankList,
    model::{Call, Message, Peer, Process, Tag},
};

/// The most groups in a finding's sentence. The others go into its details.
const MAX_CLAUSES: usize = 3;
/// The most groups that are described at all.
pub(super) const MAX_GROUPS: usize = 12;
/// The most ranks of one group that are listed as sites.
const MAX_SITES: usize = 16;

/// A thread in a call, and the one operation that is named as the reason for its wait.
#[derive(Clone, Copy)]
pub(super) struct Waiter<'a> {
    pub(super) process: &'a Process,
    pub(super) call: &'a Call,
    /// The call that started the operation. For a blocking one, that is `call`.
    pub(super) started_by: &'a Call,
    pub(super) target: Target,
}

/// Whom an operation needs.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// The other end of an MPI message.
    Message(Direction, Message),
    /// The other end of NCCL's send or receive.
    Nccl(Direction, u32),
    /// The ranks behind a node.
    Ranks(Node),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Direction {
    To,
    From,
}

impl Waiter<'_> {
    pub(super) fn direction(&self) -> Option<Direction> {
        match self.target {
            Target::Message(direction, _) | Target::Nccl(direction, _) => Some(direction),
            _ => None,
        }
    }

    fn peer(&self) -> Option<u32> {
        match self.target {
            Target::Message(_, Message { peer: Peer::Rank { world, .. }, .. }) => Some(world),
            Target::Nccl(_, peer) => Some(peer),
            _ => None,
        }
    }
}

/// The ranks that are in the same call on the same line, for the same kind of operation.
pub(super) struct Group<'a> {
    /// There is at least one.
    pub(super) waiters: Vec<Waiter<'a>>,
    pub(super) ranks: RankList,
    /// Whom they wait for. A wildcard receive names nobody.
    pub(super) awaited: RankList,
    pub(super) site: Site,
    /// Where the operation was started, if by an earlier call.
    request: Option<Site>,
}

/// Sorts waiters into groups, with the largest first.
pub(super) fn group<'a>(
    waiters: impl IntoIterator<Item = Waiter<'a>>,
    symbols: &Symbols,
) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut indexes = HashMap::new();
    for waiter in waiters {
        let site = Site::of(waiter.process, waiter.call, symbols);
        let is_request = waiter.started_by.number != waiter.call.number;
        let request = is_request.then(|| Site::of(waiter.process, waiter.started_by, symbols));
        let place = |site: &Site| (site.call.clone(), site.location.clone());
        let key = (place(&site), request.as_ref().map(place), waiter.direction());
        let index = *indexes.entry((key, waiter.peer().is_some())).or_insert_with(|| {
            let (ranks, awaited) = Default::default();
            groups.push(Group { waiters: Vec::new(), ranks, awaited, site, request });
            groups.len() - 1
        });
        groups[index].waiters.push(waiter);
    }
    for group in &mut groups {
        group.ranks = group.waiters.iter().map(|waiter| rank_of(waiter.process)).collect();
    }
    groups.sort_by_key(|group| (std::cmp::Reverse(group.waiters.len()), group.is_point_to_point()));
    groups
}

impl<'a> Group<'a> {
    /// Fills in [`Self::awaited`]: with all whom the group lacks, or `only_stuck` ones.
    pub(super) fn find_awaited(&mut self, graph: &Graph, only_stuck: bool) {
        let nodes = self.waiters.iter().filter_map(|waiter| match waiter.target {
            Target::Ranks(node) => Some(node),
            _ => None,
        });
        let behind = graph.ranks_behind(nodes.collect(), only_stuck);
        let others = behind.ranks().iter().copied().filter(|&rank| !self.has(rank));
        self.awaited = others.chain(self.waiters.iter().filter_map(Waiter::peer)).collect();
    }

    pub(super) fn has(&self, rank: u32) -> bool {
        self.ranks.ranks().binary_search(&rank).is_ok()
    }

    pub(super) fn first(&self) -> &Waiter<'a> {
        &self.waiters[0]
    }

    pub(super) fn is_point_to_point(&self) -> bool {
        self.first().direction().is_some()
    }

    /// The call that started the operation.
    pub(super) fn operation(&self) -> &Site {
        self.request.as_ref().unwrap_or(&self.site)
    }

    pub(super) fn waits_for_itself(&self) -> bool {
        self.waiters.iter().all(|waiter| waiter.peer() == Some(rank_of(waiter.process)))
    }

    /// Such as `ranks 0 to 2 wait in MPI_Allreduce (heat.c:41) for rank 3`.
    pub(super) fn clause(&self) -> String {
        let verb = match self.partners() {
            Some(_) => self.ranks.verb("waits", "wait"),
            None => self.ranks.verb("is", "are"),
        };
        format!("{} {verb} in {}", self.ranks, self.place())
    }

    /// Such as `MPI_Wait (heat.c:39) on MPI_Irecv (heat.c:37) from rank 0, tag 7`.
    fn place(&self) -> String {
        let request = self.request.as_ref().map(|request| format!("on {request}"));
        let parts = [Some(self.site.to_string()), request, self.partners()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn partners(&self) -> Option<String> {
        let Some(direction) = self.first().direction() else {
            return (!self.awaited.ranks().is_empty()).then(|| format!("for {}", self.awaited));
        };
        let preposition = if direction == Direction::To { "to" } else { "from" };
        let tag = self.common(|waiter| match waiter.target {
            Target::Message(_, message) => Some(message.tag),
            _ => None,
        });
        let tag = match tag {
            Some(Tag::Value(tag)) => format!(", tag {tag}"),
            Some(Tag::Any) => ", any tag".into(),
            _ => String::new(),
        };
        Some(format!("{preposition} {}{tag}", self.peers()))
    }

    fn peers(&self) -> String {
        let ring = i64::from(self.ranks.ranks().len() as u32);
        // In a ring, the last rank's next is the first.
        let step = self.common(|waiter| {
            let step = i64::from(waiter.peer()?) - i64::from(rank_of(waiter.process));
            let wraps = step.abs() == ring - 1 && ring > 2 && self.awaited == self.ranks;
            Some(if wraps { -step.signum() } else { step })
        });
        match (self.awaited.ranks(), step) {
            ([], _) => "any rank".into(),
            (_, Some(0)) => self.ranks.verb("itself", "themselves").into(),
            ([_], _) => self.awaited.to_string(),
            (_, Some(1)) => "the next rank".into(),
            (_, Some(-1)) => "the previous rank".into(),
            _ if self.awaited == self.ranks => "each other".into(),
            _ => self.awaited.to_string(),
        }
    }

    /// The value that `read` gives for every waiter, if it is the same.
    fn common<T: PartialEq>(&self, read: impl Fn(&Waiter) -> Option<T>) -> Option<T> {
        let first = read(self.first());
        self.waiters.iter().all(|waiter| read(waiter) == first).then_some(first)?
    }
}

/// Groups that wait for each other, ready to be told.
pub(super) struct Story<'a> {
    /// Each waits for the next. The last waits for an earlier one, or for a rank in no group.
    pub(super) chain: Vec<Group<'a>>,
    /// The rest, which mostly wait because of the chain.
    pub(super) others: Vec<Group<'a>>,
}

impl<'a> Story<'a> {
    /// Starts at the first group and follows its wait. Of a long chain it keeps the end, where the
    /// cause is.
    pub(super) fn of(mut groups: Vec<Group<'a>>, graph: &Graph) -> Self {
        groups.iter_mut().for_each(|group| group.find_awaited(graph, true));
        let mut group_of = HashMap::new();
        for (index, group) in groups.iter().enumerate() {
            group_of.extend(group.ranks.ranks().iter().map(|&rank| (rank, index)));
        }
        let mut others: Vec<Option<Group>> = groups.into_iter().map(Some).collect();
        let mut chain = Vec::new();
        let mut next = Some(0);
        while let Some(group) = next.and_then(|index| others.get_mut(index)?.take()) {
            let awaited = group.awaited.ranks().iter().filter_map(|rank| group_of.get(rank));
            next = awaited.copied().find(|&index| others[index].is_some());
            chain.push(group);
        }
        let early = chain.drain(..chain.len().saturating_sub(MAX_CLAUSES));
        let others = early.chain(others.into_iter().flatten()).collect();
        Self { chain, others }
    }

    pub(super) fn sentence(&self) -> String {
        let mut sentence = self.chain.first().map(Group::clause).unwrap_or_default();
        for pair in self.chain.windows(2) {
            let (previous, group) = (&pair[0], &pair[1]);
            sentence += &if !previous.is_point_to_point() && previous.awaited == group.ranks {
                format!(", which {} in {}", group.ranks.verb("is", "are"), group.place())
            } else {
                format!("; {}", group.clause())
            };
        }
        sentence
    }

    pub(super) fn details(&self) -> Vec<String> {
        let lines = self.others.iter().map(|group| (group.clause(), &group.ranks));
        shorten(lines, "wait in other calls")
    }

    /// The calls of both sides, from the end of the chain back.
    pub(super) fn sites(&self) -> Vec<Site> {
        let groups = self.chain.iter().rev().chain(self.others.iter().take(MAX_GROUPS));
        let mut sites = Vec::new();
        for group in groups {
            for &rank in group.ranks.ranks().iter().take(MAX_SITES) {
                let calls = std::iter::once(&group.site).chain(&group.request);
                sites.extend(calls.map(|site| Site { rank, ..site.clone() }));
            }
        }
        sites
    }
}

/// Keeps the first lines, and sums up the ranks of the others in one that ends with `rest`.
pub(super) fn shorten<'a>(
    mut lines: impl Iterator<Item = (String, &'a RankList)>,
    rest: &str,
) -> Vec<String> {
    let mut kept: Vec<String> = lines.by_ref().take(MAX_GROUPS).map(|(line, _)| line).collect();
    let left: Vec<_> = lines.collect();
    if let [(only, _)] = &left[..] {
        kept.push(only.clone());
    } else if !left.is_empty() {
        let ranks: RankList = left.iter().flat_map(|(_, ranks)| ranks.ranks()).copied().collect();
        kept.push(format!("{ranks} {rest}"));
    }
    kept
}
