//! Groups. Every call is in one: its own, if the thread has opened none.

use std::{cell::RefCell, fs, sync::Arc, thread};

use super::{
    call::Call,
    communicator::{Communicator, Member},
    error::{Result, Status, status_of},
    lock,
    signature::Lane,
};
use crate::runtime::{self, Collective, Progress, StreamId, THREAD_NAME, Vendor};

/// Joins a new communicator, which may take as long as the other ranks do.
pub(super) type Join = Box<dyn FnOnce() -> Result<Option<Member>> + Send>;

#[derive(Default)]
pub(super) struct Group {
    depth: usize,
    /// The error of a call in the group, which then does nothing at all.
    error: Option<Status>,
    joins: Vec<(Arc<Communicator>, Join)>,
    batches: Vec<Batch>,
}

/// A group's calls on one communicator.
struct Batch {
    communicator: Arc<Communicator>,
    streams: Vec<StreamId>,
    calls: Vec<Call>,
}

thread_local! {
    static GROUP: RefCell<Group> = RefCell::default();
}

pub(super) fn start() {
    GROUP.with_borrow_mut(|group| group.depth += 1);
}

pub(super) fn end() -> Result {
    let outermost = GROUP.with_borrow_mut(|group| match group.depth {
        0 => Err(Status::InvalidUsage.warn("ncclGroupEnd: not in a group call.")),
        1 => Ok(Some(std::mem::take(group))),
        _ => {
            group.depth -= 1;
            Ok(None)
        }
    });
    outermost?.map_or(Ok(()), Group::launch)
}

/// Runs the body of an exported function that adds to the thread's group.
pub(super) fn within(body: impl FnOnce(&mut Group) -> Result) -> Status {
    start();
    let status = status_of(|| GROUP.with_borrow_mut(body));
    if status != Status::Success {
        GROUP.with_borrow_mut(|group| group.error = Some(status));
    }
    let ended = status_of(end);
    if status == Status::Success { ended } else { status }
}

impl Group {
    pub(super) fn join(&mut self, communicator: Arc<Communicator>, join: Join) {
        self.joins.push((communicator, join));
    }

    pub(super) fn add(&mut self, communicator: Arc<Communicator>, stream: StreamId, call: Call) {
        let is_same = |batch: &&mut Batch| batch.communicator.handle == communicator.handle;
        let Some(batch) = self.batches.iter_mut().find(is_same) else {
            return self.batches.push(Batch {
                communicator,
                streams: vec![stream],
                calls: vec![call],
            });
        };
        if !batch.streams.contains(&stream) {
            batch.streams.push(stream);
        }
        batch.calls.push(call);
    }

    fn launch(self) -> Result {
        if let Some(status) = self.error {
            for (communicator, _) in self.joins {
                communicator.membership.get_or_init(|| Err(status));
            }
            return Err(status.into());
        }
        for batch in &self.batches {
            batch.check_sends_to_self()?;
            batch.check_grouping(&self.batches)?;
        }
        self.batches.into_iter().try_for_each(Batch::enqueue)?;
        run_joins(self.joins)
    }
}

/// Gives each join a thread, as they may wait for each other.
fn run_joins(joins: Vec<(Arc<Communicator>, Join)>) -> Result {
    let mut status = Status::Success;
    let mut threads = Vec::new();
    for (communicator, join) in joins {
        let is_blocking = communicator.is_blocking;
        let thread = thread::Builder::new().name(THREAD_NAME.into()).spawn(move || {
            let mut member = None;
            let status = status_of(|| {
                runtime::with(Vendor::in_use(), |session| session.set_device(communicator.device))?;
                member = join()?;
                Ok(())
            });
            communicator.membership.get_or_init(|| member.ok_or(status));
            status
        })?;
        if is_blocking {
            threads.push(thread);
        } else {
            status = Status::InProgress;
        }
    }
    for thread in threads {
        match thread.join() {
            Ok(Status::Success) => {}
            outcome => status = outcome.unwrap_or(Status::InternalError),
        }
    }
    if status == Status::Success { Ok(()) } else { Err(status.into()) }
}

impl Batch {
    /// The peer and the lane of each exchange.
    fn exchanges(&self) -> impl Iterator<Item = (usize, Lane)> {
        self.calls.iter().flat_map(|call| {
            call.exchanges.iter().map(|exchange| (exchange.peer, call.signature.kind.lane()))
        })
    }

    fn check_sends_to_self(&self) -> Result {
        let rank = self.communicator.ready()?.rank;
        let count = |lane| self.exchanges().filter(|&exchange| exchange == (rank, lane)).count();
        let warning = match count(Lane::Sends).cmp(&count(Lane::Receives)) {
            std::cmp::Ordering::Equal => return Ok(()),
            std::cmp::Ordering::Greater => "Trying to send to self without a matching recv",
            std::cmp::Ordering::Less => "Trying to recv to self without a matching send",
        };
        Err(Status::InvalidUsage.warn(warning))
    }

    /// NCCL connects two ranks during their first call, which blocks until both have made it.
    /// So one thread cannot make the two calls one after the other.
    fn check_grouping(&self, group: &[Batch]) -> Result {
        let member = self.communicator.ready()?;
        let is_first = |&(peer, lane): &(usize, Lane)| {
            lock(&member.first_callers)[peer][lane as usize].is_none()
        };
        let first: Vec<_> = self.exchanges().filter(is_first).collect();
        if first.is_empty() || !self.communicator.is_blocking {
            return Ok(());
        }
        for sibling in self.communicator.siblings() {
            let Some(other) = sibling.joined() else { continue };
            for (_, lane) in first.iter().filter(|(peer, _)| *peer == other.rank) {
                let counterpart = (member.rank, lane.opposite());
                let is_in_group = |batch: &Batch| {
                    batch.communicator.handle == sibling.handle
                        && batch.exchanges().any(|exchange| exchange == counterpart)
                };
                let caller = lock(&other.first_callers)[member.rank][lane.opposite() as usize];
                let hangs = match caller {
                    Some(caller) => caller == thread::current().id(),
                    None => !group.iter().any(is_in_group) && is_only_thread(),
                };
                if hangs {
                    lock(&member.queue).fail(Status::InvalidUsage);
                    return Err(Status::InvalidUsage.explain(format!(
                        "rank {} called {} apart from the matching call of rank {}, which the same \
                         thread must make. On GPUs the first of the two would wait for ever. \
                         Put both between ncclGroupStart and ncclGroupEnd.",
                        member.rank, self.calls[0].signature, other.rank
                    )));
                }
            }
        }
        Ok(())
    }

    fn enqueue(self) -> Result {
        let member = self.communicator.ready()?;
        for (peer, lane) in self.exchanges() {
            let mut callers = lock(&member.first_callers);
            callers[peer][lane as usize].get_or_insert_with(|| thread::current().id());
        }
        let number = lock(&member.queue).push(self.calls);
        let operation = Box::new(Operation { communicator: self.communicator, number });
        Ok(runtime::with(Vendor::in_use(), |session| {
            session.enqueue_collective(&self.streams, operation)
        })?)
    }
}

/// Whether the program has no other thread. The simulator's own are known by their names.
fn is_only_thread() -> bool {
    let Ok(threads) = fs::read_dir("/proc/self/task") else { return false };
    let names = threads.flatten().filter_map(|thread| fs::read(thread.path().join("comm")).ok());
    names.filter(|name| !name.starts_with(THREAD_NAME.as_bytes())).count() == 1
}

/// Holds an operation's place in its streams. The calls are in the communicator's queue.
struct Operation {
    communicator: Arc<Communicator>,
    number: usize,
}

impl Collective for Operation {
    fn poll(&mut self) -> Progress {
        let member = self.communicator.joined();
        member.map_or(Progress::Done, |member| lock(&member.queue).poll(self.number))
    }

    fn is_awaited(&self) -> bool {
        self.communicator.joined().is_some_and(|member| lock(&member.queue).is_awaited(self.number))
    }
}

impl Drop for Operation {
    /// After a fault, a device drops its queued work. The other ranks must not wait for it.
    fn drop(&mut self) {
        let Some(member) = self.communicator.joined() else { return };
        let mut queue = lock(&member.queue);
        if !queue.has_finished(self.number) {
            queue.fail(Status::UnhandledCudaError);
        }
    }
}
