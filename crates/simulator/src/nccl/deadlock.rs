//! Finds ranks that wait for one another in a cycle, by the edge chasing of Chandy, Misra and Haas.
//!
//! A rank that has waited a while sends a probe to each rank that it waits for. One that is itself
//! waiting in an earlier operation passes the probe on. If it comes back, none of them can go on.

use std::{
    mem,
    time::{Duration, Instant},
};

use super::{
    call::Call,
    log,
    queue::Peer,
    signature::{Kind, Lane, Signature},
};

/// After this long a wait is reported, though it may yet end.
pub(super) const LONG_WAIT: Duration = Duration::from_secs(10);
const PROBE_INTERVAL: Duration = Duration::from_millis(100);

/// How long the running operation has waited.
pub(super) struct Wait {
    note_at: Option<Instant>,
    probe_at: Instant,
}

impl Wait {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        // `debug` explains a deadlock with the lines of the calls, so it gets time to do that first.
        let is_recorded = std::env::var_os("BOOTCAMP_RECORD").is_some();
        let first_probe = if is_recorded { LONG_WAIT } else { PROBE_INTERVAL };
        Self { note_at: Some(now + LONG_WAIT), probe_at: now + first_probe }
    }
}

/// A rank that waits for the next on a probe's path.
#[derive(Clone, Copy)]
struct Waiter {
    rank: usize,
    operation: usize,
    kind: Kind,
}

pub(super) struct Probe {
    /// How many calls the last waiter has started with the receiver, in the lane that it waits in.
    started: usize,
    path: Vec<Waiter>,
}

impl Probe {
    /// No call's signature starts with this word.
    const TAG: usize = usize::MAX;

    fn to_words(&self) -> Vec<usize> {
        let path =
            self.path.iter().flat_map(|each| [each.rank, each.operation, each.kind as usize]);
        [Self::TAG, self.started].into_iter().chain(path).collect()
    }

    pub(super) fn from_words(words: &[usize]) -> Option<Self> {
        let &[Self::TAG, started, ref path @ ..] = words else { return None };
        let waiter = |&[rank, operation, kind]: &[usize; 3]| {
            Some(Waiter { rank, operation, kind: Kind::from_code(kind)? })
        };
        Some(Self { started, path: path.as_chunks().0.iter().map(waiter).collect::<Option<_>>()? })
    }

    /// Whether the sender, `peer`, waits for a call that this rank has not started.
    fn still_waits(&self, peer: &Peer) -> bool {
        let lane = self.path.last().map(|sender| sender.kind.lane().opposite());
        lane.is_some_and(|lane| peer.started[lane as usize] < self.started)
    }
}

/// Sends and answers probes for `rank`, which waits in its `operation`. An error describes a cycle.
pub(super) fn check(
    wait: &mut Wait,
    rank: usize,
    operation: usize,
    calls: &[Call],
    peers: &mut [Peer],
) -> Result<(), String> {
    let mut paths = Vec::new();
    for peer in &mut *peers {
        for probe in mem::take(&mut peer.probes).into_iter().filter(|probe| probe.still_waits(peer))
        {
            match probe.path.iter().position(|waiter| waiter.rank == rank) {
                None => paths.push(probe.path),
                Some(own) if probe.path[own].operation == operation => {
                    return Err(describe(&probe.path[own..]));
                }
                Some(_) => {}
            }
        }
    }
    let now = Instant::now();
    if now >= wait.probe_at {
        wait.probe_at = now + PROBE_INTERVAL;
        paths.push(Vec::new());
    }
    if paths.is_empty() {
        return Ok(());
    }
    for (other, signature) in awaited(calls, peers) {
        if wait.note_at.take_if(|time| now >= *time).is_some() {
            log::note(&format!(
                "rank {rank} has waited {LONG_WAIT:?} in {signature} for rank {other}, and goes on \
                 waiting. That rank is slow, or has not made the matching call."
            ));
        }
        let (peer, kind) = (&mut peers[other], signature.kind);
        // Probes must not pile up behind what the peer is not reading.
        if peer.link.has_unsent() {
            continue;
        }
        for path in &paths {
            let path = [&path[..], &[Waiter { rank, operation, kind }]].concat();
            let probe = Probe { started: peer.started[kind.lane() as usize], path };
            peer.link.send(&probe.to_words(), Default::default());
        }
    }
    Ok(())
}

/// Each rank that `calls` wait for, with one of the calls that do.
fn awaited(calls: &[Call], peers: &[Peer]) -> Vec<(usize, Signature)> {
    let waits_for = |call: &Call, other: usize| {
        let lane = call.signature.kind.lane();
        peers[other].is_late(lane) && (lane == Lane::Collectives || call.signature.root == other)
    };
    let last_call = |other| calls.iter().rfind(|call| waits_for(call, other));
    (0..peers.len()).filter_map(|other| Some((other, last_call(other)?.signature))).collect()
}

fn describe(cycle: &[Waiter]) -> String {
    let step = |(Waiter { rank, kind, .. }, next): (&Waiter, &Waiter)| {
        format!("rank {rank} waits in nccl{kind:?} for rank {}", next.rank)
    };
    let mut steps: Vec<_> = cycle.iter().zip(cycle.iter().cycle().skip(1)).map(step).collect();
    // Whichever rank finds the cycle tells it in the same words.
    let lowest = (0..cycle.len()).min_by_key(|&index| cycle[index].rank);
    steps.rotate_left(lowest.unwrap_or(0));
    format!(
        "deadlock: {}. Make the calls in the same order on all ranks, and put sends and receives \
         that must run together between ncclGroupStart and ncclGroupEnd.",
        steps.join(", and ")
    )
}
