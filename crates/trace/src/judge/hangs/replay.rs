//! Replays a run with no buffering.
//!
//! MPI may make a send wait for its receive, and a collective wait for all ranks. This replays the
//! logs that way, with the pairs that really formed, until no rank can go on. Up to there the replay
//! is a run that MPI allows. A rank that then stands at a choice, such as a wildcard receive or a
//! test, might have taken another path, so only the ranks that depend on no such rank are stuck.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use foldhash::{HashMap, HashSet};

use super::{
    graph::{Graph, Node, StuckIf},
    sentence::{Direction, Target, Waiter},
    waits::{is_poll, takes_first},
};
use crate::{
    judge::matching::{Matching, Part, Transfer},
    model::{
        Action, Call, CommunicatorId, Event, Job, MpiAction, Peer, Process, RequestId, SendMode,
    },
};

/// A call that cannot return before a partner's call has started.
#[derive(Clone, Copy)]
struct Step<'a> {
    /// The call's number, kept here as the calls lie far apart in memory.
    number: u64,
    call: &'a Call,
    started_by: &'a Call,
    need: Need<'a>,
}

#[derive(Clone, Copy)]
enum Need<'a> {
    /// The other side of this send or receive.
    Partner(&'a Transfer<'a>, Start),
    /// All the parts of a collective, by an index into [`Replay::collectives`].
    Collective(usize),
}

/// The start of one rank's call.
#[derive(Clone, Copy)]
struct Start {
    rank: u32,
    number: u64,
}

impl Start {
    fn of(rank: u32, call: &Call) -> Self {
        Self { rank, number: call.number }
    }
}

/// One rank's place in the replay.
struct Player<'a> {
    process: &'a Process,
    /// In the order of its calls. A rank with several threads has none, and holds nobody up.
    steps: Vec<Step<'a>>,
    next: usize,
    /// Who waits for it to start a call, by that call's number.
    awaited_by: BinaryHeap<Reverse<(u64, Task)>>,
}

/// What the replay has yet to move on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Rank(u32),
    Collective(usize),
}

impl<'a> Player<'a> {
    fn step(&self) -> Option<&Step<'a>> {
        self.steps.get(self.next)
    }

    fn has_started(&self, call: u64) -> bool {
        self.step().is_none_or(|step| step.number >= call)
    }

    /// Whether timing could have led it elsewhere than to the call that it stands at.
    fn can_choose(&self) -> bool {
        let process = self.process;
        // The replay passes these calls, though they might have found something else.
        let peeks = ["MPI_Iprobe", "MPI_Improbe", "MPI_Mprobe", "MPI_Request_get_status"];
        let probes_any = |event: &Event| matches!(event.action, Action::Mpi(MpiAction::Probe(it)) if it.peer == Peer::Any);
        self.step().is_some_and(|it| is_poll(process, it.call) || takes_first(process, it.call))
            || process.functions.iter().any(|function| peeks.contains(&function.name.as_str()))
            || process.log.iter().any(probes_any)
    }
}

struct Replay<'a> {
    matching: &'a Matching<'a>,
    players: HashMap<u32, Player<'a>>,
    /// The parts of each collective that are not yet known to have started.
    collectives: Vec<&'a [Part<'a>]>,
}

/// The ranks that would wait for ever, and the graph that their targets are nodes of.
pub(super) fn stuck_if_unbuffered<'a>(
    job: &'a Job,
    matching: &'a Matching<'a>,
) -> (Graph, Vec<Waiter<'a>>) {
    let mut replay = Replay::new(job, matching);
    replay.run();
    replay.stuck()
}

impl<'a> Replay<'a> {
    fn new(job: &'a Job, matching: &'a Matching<'a>) -> Self {
        let ranks = job.processes.iter().filter_map(|process| {
            Some((
                process.rank?,
                Player { process, steps: Vec::new(), next: 0, awaited_by: BinaryHeap::new() },
            ))
        });
        let mut replay = Self { matching, players: ranks.collect(), collectives: Vec::new() };
        replay.add_messages();
        replay.add_collectives(job);
        for Player { process, steps, .. } in replay.players.values_mut() {
            let mut calls = process.log.iter().filter(|it| matches!(it.action, Action::Mpi(_)));
            let first_thread = calls.next().map(|event| event.call.thread);
            if calls.any(|event| Some(event.call.thread) != first_thread) {
                steps.clear();
            }
            steps.sort_by_key(|step| step.number);
        }
        replay
    }

    fn add_step(
        &mut self,
        rank: u32,
        call: Option<&'a Call>,
        started_by: &'a Call,
        need: Need<'a>,
    ) {
        if let Some((player, call)) = self.players.get_mut(&rank).zip(call)
            && call.end.is_some()
        {
            player.steps.push(Step { number: call.number, call, started_by, need });
        }
    }

    fn add_messages(&mut self) {
        let end_of = |transfer: &Transfer<'a>| match transfer.message.request {
            Some(_) => transfer.completion.map(|(call, _)| call),
            None => Some(transfer.call),
        };
        let Matching { sends, receives, .. } = self.matching;
        for (own, others) in [(sends, receives), (receives, sends)] {
            for transfer in own.iter().filter(|it| it.mode != Some(SendMode::Buffered)) {
                let Some(partner) = transfer.partner.map(|index| &others[index]) else { continue };
                if transfer.is_certain && partner.is_certain {
                    let need = Need::Partner(transfer, Start::of(partner.rank, partner.call));
                    self.add_step(transfer.rank, end_of(transfer), transfer.call, need);
                }
            }
        }
    }

    fn add_collectives(&mut self, job: &'a Job) {
        let mut waits: HashMap<(u32, RequestId), &Call> = HashMap::default();
        let all_parts = self.matching.collectives.values();
        if all_parts.clone().flatten().any(|part| part.collective.request.is_some()) {
            for process in &job.processes {
                waits.extend(process.log.iter().filter_map(|event| match &event.action {
                    Action::Mpi(MpiAction::Complete(it)) => {
                        Some(((process.rank?, it.request?), &event.call))
                    }
                    _ => None,
                }));
            }
        }
        for parts in all_parts {
            let need = Need::Collective(self.collectives.len());
            self.collectives.push(parts);
            for part in parts {
                let end = match part.collective.request {
                    Some(request) => waits.get(&(part.rank, request)).copied(),
                    None => Some(part.call),
                };
                self.add_step(part.rank, end, part.call, need);
            }
        }
    }

    fn has_started(&self, rank: u32, call: &Call) -> bool {
        self.players.get(&rank).is_none_or(|player| player.has_started(call.number))
    }

    /// A start that `need` still lacks.
    fn lacking(&self, need: Need) -> Option<Start> {
        match need {
            Need::Partner(_, start) => {
                let player = self.players.get(&start.rank)?;
                (!player.has_started(start.number)).then_some(start)
            }
            Need::Collective(index) => {
                self.collectives[index].first().map(|part| Start::of(part.rank, part.call))
            }
        }
    }

    /// Moves each rank on as far as it can go. Each is looked at again only when what it lacked
    /// has come, which keeps the time linear.
    fn run(&mut self) {
        let mut tasks: Vec<Task> = self.players.keys().map(|&rank| Task::Rank(rank)).collect();
        tasks.extend((0..self.collectives.len()).map(Task::Collective));
        let mut in_collective = vec![Vec::new(); self.collectives.len()];
        while let Some(task) = tasks.pop() {
            let lacking = match task {
                Task::Collective(index) => {
                    let parts = self.collectives[index];
                    let arrived = parts.iter().take_while(|it| self.has_started(it.rank, it.call));
                    self.collectives[index] = &parts[arrived.count()..];
                    if self.collectives[index].is_empty() {
                        tasks.append(&mut in_collective[index]);
                    }
                    self.lacking(Need::Collective(index))
                }
                Task::Rank(rank) => match self.advance(rank, &mut tasks) {
                    Some(Need::Collective(index)) => {
                        in_collective[index].push(task);
                        None
                    }
                    need => need.and_then(|need| self.lacking(need)),
                },
            };
            if let Some(Start { rank, number }) = lacking
                && let Some(player) = self.players.get_mut(&rank)
            {
                player.awaited_by.push(Reverse((number, task)));
            }
        }
    }

    /// Takes the steps that a rank can, and wakes those who waited for that. Gives its next need.
    fn advance(&mut self, rank: u32, tasks: &mut Vec<Task>) -> Option<Need<'a>> {
        loop {
            let need = self.players.get(&rank)?.step().map(|step| step.need);
            let is_met = need.is_some_and(|need| self.lacking(need).is_none());
            let player = self.players.get_mut(&rank)?;
            if is_met {
                player.next += 1;
                continue;
            }
            while let Some(&Reverse((number, task))) = player.awaited_by.peek()
                && player.has_started(number)
            {
                player.awaited_by.pop();
                tasks.push(task);
            }
            return need;
        }
    }

    /// The ranks that have stopped and can go on by no other path.
    fn stuck(&self) -> (Graph, Vec<Waiter<'a>>) {
        let mut graph = Graph::new();
        let stopped = self.players.iter().filter(|(_, it)| it.step().is_some() && !it.can_choose());
        let nodes: BTreeMap<u32, Node> =
            stopped.map(|(&rank, _)| (rank, graph.add_for_rank(StuckIf::AnyIs, rank))).collect();
        if nodes.is_empty() {
            return (graph, Vec::new());
        }
        let node_of = |rank| nodes.get(&rank).copied().unwrap_or(Node::FREE);
        let open_wildcards = self.open_wildcards();
        let mut collective_nodes = HashMap::default();

        let mut waits = Vec::new();
        for (&rank, &node) in &nodes {
            let Player { process, steps, next, .. } = &self.players[&rank];
            let of_call = steps[*next..].iter().take_while(|it| it.call == steps[*next].call);
            for &Step { call, started_by, need, .. } in of_call {
                let Some(Start { rank: peer, .. }) = self.lacking(need) else { continue };
                let (partners, target) = match need {
                    Need::Partner(&Transfer { message, mode, .. }, _) => {
                        let (direction, has_choice) = match mode {
                            Some(_) => (
                                Direction::To,
                                open_wildcards.contains(&(peer, message.communicator)),
                            ),
                            None => (Direction::From, message.peer == Peer::Any),
                        };
                        if has_choice {
                            continue;
                        }
                        (node_of(peer), Target::Message(direction, *message))
                    }
                    Need::Collective(index) => {
                        let parts = self.collectives[index].iter();
                        let absent = parts.filter(|part| !self.has_started(part.rank, part.call));
                        let absent = *collective_nodes.entry(index).or_insert_with(|| {
                            graph.add(StuckIf::AnyIs, absent.map(|part| node_of(part.rank)))
                        });
                        (absent, Target::Ranks(absent))
                    }
                };
                graph.connect(node, partners);
                waits.push((partners, Waiter { process, call, started_by, target }));
            }
        }
        graph.solve();
        waits.retain(|&(partners, _)| graph.is_stuck(partners));
        waits.dedup_by_key(|(_, waiter)| waiter.process.rank);
        (graph, waits.into_iter().map(|(_, waiter)| waiter).collect())
    }

    /// Where a wildcard receive is posted and still unmatched, so that it could take any message.
    fn open_wildcards(&self) -> HashSet<(u32, CommunicatorId)> {
        let is_open = |receive: &&Transfer| {
            let send = receive.partner.map(|send| &self.matching.sends[send]);
            receive.message.peer == Peer::Any
                && self.has_started(receive.rank, receive.call)
                && send.is_none_or(|send| !self.has_started(send.rank, send.call))
        };
        let open = self.matching.receives.iter().filter(is_open);
        open.map(|receive| (receive.rank, receive.message.communicator)).collect()
    }
}
