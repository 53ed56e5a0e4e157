//! A communicator's operations. As in NCCL, they run in order, even on different streams.
//!
//! An operation is the calls of one group. It starts by sending a message for each of its
//! exchanges, and ends when it has the other ranks' messages. So no call ends before its
//! counterparts have started.

use std::{collections::VecDeque, os::unix::net::UnixStream};

use super::{
    call::Call,
    deadlock::{self, Probe, Wait},
    error::Status,
    link::{Frame, Link},
    log,
    signature::{Lane, Signature},
};
use crate::runtime::{Error, Progress};

pub(super) struct Peer {
    pub link: Link,
    /// How many of our calls with this rank have started, in each lane.
    pub started: [usize; 3],
    /// How many of them still lack this rank's message.
    unfinished: [usize; 3],
    /// Its messages that no call has used yet, by the lane of the call that will.
    inbox: [VecDeque<(Signature, Vec<u8>)>; 3],
    pub probes: Vec<Probe>,
}

impl Peer {
    /// Whether the running operation waits for this rank to start a call.
    pub(super) fn is_late(&self, lane: Lane) -> bool {
        self.inbox[lane as usize].len() < self.unfinished[lane as usize]
    }

    fn receive(&mut self) -> bool {
        self.link.receive(|Frame { words, data }| match Signature::from_words(&words) {
            Some(call) => self.inbox[call.kind.lane().opposite() as usize].push_back((call, data)),
            None => self.probes.extend(Probe::from_words(&words)),
        })
    }
}

pub(super) struct Queue {
    rank: usize,
    peers: Vec<Peer>,
    operations: VecDeque<Vec<Call>>,
    /// How many operations have ended, which is the number of the first in `operations`.
    finished: usize,
    /// How many must end before something in this process can go on.
    needed: usize,
    /// Set once the first operation has started.
    running: Option<Wait>,
    /// What `ncclCommGetAsyncError` says. After an error, no operation runs.
    pub status: Status,
    is_aborted: bool,
}

/// The error that the communicator keeps, the one that the device keeps, and the reason.
type Failure = (Status, Error, String);

impl Queue {
    pub(super) fn new(rank: usize, sockets: Vec<Option<UnixStream>>) -> Self {
        let peer = |socket| Peer {
            link: Link::new(socket),
            started: [0; 3],
            unfinished: [0; 3],
            inbox: Default::default(),
            probes: Vec::new(),
        };
        Self {
            rank,
            peers: sockets.into_iter().map(peer).collect(),
            operations: VecDeque::new(),
            finished: 0,
            needed: 0,
            running: None,
            status: Status::Success,
            is_aborted: false,
        }
    }

    /// Adds an operation, and returns its number.
    pub(super) fn push(&mut self, calls: Vec<Call>) -> usize {
        self.operations.push_back(calls);
        self.finished + self.operations.len() - 1
    }

    pub(super) fn has_finished(&self, number: usize) -> bool {
        number < self.finished
    }

    /// Asks for all operations to be run, and returns whether none is left.
    pub(super) fn drain(&mut self) -> bool {
        self.needed = self.finished + self.operations.len();
        self.operations.is_empty() || self.status != Status::Success
    }

    /// Fails every operation. Closing the links tells the ranks that wait for one.
    pub(super) fn fail(&mut self, status: Status) {
        if self.status == Status::Success {
            self.status = status;
        }
        for peer in &mut self.peers {
            peer.link.flush();
            peer.link.close();
        }
    }

    /// Ends every operation without an error on its device, as `ncclCommAbort` does.
    pub(super) fn abort(&mut self) {
        self.is_aborted = true;
        self.fail(Status::InvalidUsage);
    }

    /// Whether another rank, or a later operation, waits for the operation `number`.
    pub(super) fn is_awaited(&mut self, number: usize) -> bool {
        if number != self.finished {
            return false;
        }
        for peer in &mut self.peers {
            peer.receive();
            // A rank that is in no operation is in no deadlock yet.
            if self.running.is_none() {
                peer.probes.clear();
            }
        }
        let has_message = |call: &Call| {
            let lane = call.signature.kind.lane() as usize;
            call.exchanges.iter().any(|exchange| !self.peers[exchange.peer].inbox[lane].is_empty())
        };
        number < self.needed || self.operations.iter().flatten().any(has_message)
    }

    /// Moves the operation `number` on, now that its streams have reached it.
    pub(super) fn poll(&mut self, number: usize) -> Progress {
        if self.is_aborted {
            return Progress::Done;
        }
        if self.status != Status::Success {
            return Progress::Failed(Error::LaunchFailure);
        }
        self.needed = self.needed.max(number);
        if number != self.finished {
            return Progress::Blocked;
        }
        self.advance().unwrap_or_else(|(status, error, reason)| {
            log::explain(&reason);
            self.fail(status);
            Progress::Failed(error)
        })
    }

    fn advance(&mut self) -> Result<Progress, Failure> {
        if self.running.is_none() {
            self.start()?;
        }
        let mut moved = false;
        for peer in &mut self.peers {
            moved |= peer.link.flush() | peer.receive();
        }
        self.check_messages()?;
        let is_busy = |peer: &Peer| {
            peer.link.has_unsent() || Lane::ALL.iter().any(|&lane| peer.is_late(lane))
        };
        if !self.peers.iter().any(is_busy) {
            self.finish();
            return Ok(Progress::Done);
        }
        let wait = self.running.get_or_insert_with(Wait::new);
        deadlock::check(wait, self.rank, self.finished, &self.operations[0], &mut self.peers)
            .map_err(|reason| (Status::InvalidUsage, Error::LaunchFailure, reason))?;
        Ok(if moved { Progress::Advanced } else { Progress::Blocked })
    }

    fn start(&mut self) -> Result<(), Failure> {
        for call in &self.operations[0] {
            if let Some(fault) = &call.fault {
                let reason = format!("rank {} called {}, but {fault}", self.rank, call.signature);
                return Err((Status::UnhandledCudaError, Error::IllegalAddress, reason));
            }
            let lane = call.signature.kind.lane();
            for (rank, (data, range)) in call.outgoing() {
                let peer = &mut self.peers[rank];
                peer.started[lane as usize] += 1;
                peer.unfinished[lane as usize] += 1;
                if rank == self.rank {
                    let message = (call.signature, data[range].to_vec());
                    peer.inbox[lane.opposite() as usize].push_back(message);
                } else {
                    peer.link.send(&call.signature.to_words(), (data, range));
                }
            }
        }
        Ok(())
    }

    /// Fails if a message does not fit its call, or can no longer come.
    fn check_messages(&self) -> Result<(), Failure> {
        let mut used = vec![[0; 3]; self.peers.len()];
        let mut departure = Ok(());
        for Call { signature, exchanges, .. } in &self.operations[0] {
            let (rank, lane) = (self.rank, signature.kind.lane() as usize);
            for exchange in exchanges {
                let (other, peer) = (exchange.peer, &self.peers[exchange.peer]);
                let mismatch = |theirs: String| {
                    let reason = format!(
                        "rank {rank} called {signature}, but rank {other} {theirs}. \
                         On GPUs, calls that do not match hang or give wrong values."
                    );
                    Err((Status::InvalidUsage, Error::LaunchFailure, reason))
                };
                match peer.inbox[lane].get(used[other][lane]) {
                    Some((theirs, _)) if !signature.fits(theirs) => {
                        return mismatch(format!("called {theirs}"));
                    }
                    Some((_, data)) if data.len() != exchange.receive.len() => {
                        let (sent, expected) = (data.len(), exchange.receive.len());
                        return mismatch(format!("sent {sent} bytes where it expects {expected}"));
                    }
                    None if peer.link.is_closed() => {
                        let reason = format!(
                            "rank {rank} waits in {signature} for rank {other}, which has exited, \
                             failed or destroyed its communicator. On GPUs it would wait for ever."
                        );
                        departure =
                            departure.and(Err((Status::RemoteError, Error::LaunchFailure, reason)));
                    }
                    _ => used[other][lane] += 1,
                }
            }
        }
        // A mismatch comes first, as it may be why the other rank has left.
        departure
    }

    fn finish(&mut self) {
        for call in self.operations.pop_front().unwrap_or_default() {
            let lane = call.signature.kind.lane() as usize;
            let take = |peer: &mut Peer| {
                peer.unfinished[lane] -= 1;
                peer.inbox[lane].pop_front()
            };
            let messages: Vec<_> =
                call.exchanges.iter().filter_map(|each| take(&mut self.peers[each.peer])).collect();
            call.finish(&messages.iter().map(|(_, data)| &data[..]).collect::<Vec<_>>());
        }
        self.finished += 1;
        self.running = None;
    }
}
