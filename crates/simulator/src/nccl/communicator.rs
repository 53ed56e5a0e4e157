//! One rank's communicator, and the handles by which programs know it.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, OnceLock, atomic::AtomicUsize},
    thread::{self, ThreadId},
    time::Duration,
};

use super::{
    bootstrap::Connections,
    call::Scalar,
    error::{Result, Status, required},
    lock,
    queue::Queue,
    reduce::DataType,
    socket::Address,
};

/// `ncclComm_t`. It is a number that is never used twice, so a destroyed one is always noticed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(super) struct Handle(pub usize);

impl Handle {
    pub(super) const NULL: Self = Self(0);
}

struct Handles {
    last: usize,
    live: BTreeMap<Handle, Arc<Communicator>>,
}

static HANDLES: Mutex<Handles> = Mutex::new(Handles { last: 0xCC1_0000, live: BTreeMap::new() });

pub(super) struct Communicator {
    pub handle: Handle,
    pub device: usize,
    pub bus_id: usize,
    /// Whether calls wait for the other ranks to join, or return `ncclInProgress`.
    pub is_blocking: bool,
    /// Empty until the ranks have joined, or have failed to.
    pub membership: OnceLock<std::result::Result<Member, Status>>,
}

/// What a communicator has once its ranks have joined.
pub(super) struct Member {
    /// The same on all its ranks.
    pub id: Address,
    pub rank: usize,
    pub size: usize,
    pub queue: Mutex<Queue>,
    /// The thread that made the first call with each rank, in each lane.
    pub first_callers: Mutex<Vec<[Option<ThreadId>; 3]>>,
    pub splits: AtomicUsize,
    pub resources: Mutex<Resources>,
}

#[derive(Default)]
pub(super) struct Resources {
    /// The operators that the program created, in order. One that it destroyed is `None`.
    pub operators: Vec<Option<(DataType, Scalar)>>,
    /// The addresses of the buffers that it registered, which are also their handles.
    pub registered: Vec<usize>,
    pub is_finalized: bool,
}

impl Member {
    pub(super) fn new(id: Address, (rank, sockets): Connections) -> Self {
        Self {
            id,
            rank,
            size: sockets.len(),
            first_callers: Mutex::new(vec![[None; 3]; sockets.len()]),
            queue: Mutex::new(Queue::new(rank, sockets)),
            splits: AtomicUsize::new(0),
            resources: Mutex::default(),
        }
    }

    /// Waits for the queued operations, which the runtime's own thread then runs.
    pub(super) fn drain(&self) {
        while !lock(&self.queue).drain() {
            thread::sleep(Duration::from_micros(200));
        }
    }
}

impl Communicator {
    pub(super) fn create(device: usize, bus_id: usize, is_blocking: bool) -> Arc<Self> {
        let mut handles = lock(&HANDLES);
        handles.last += 0x10;
        let handle = Handle(handles.last);
        let communicator =
            Arc::new(Self { handle, device, bus_id, is_blocking, membership: OnceLock::new() });
        handles.live.insert(handle, communicator.clone());
        communicator
    }

    /// The communicator that the program passed to `function`.
    #[track_caller]
    pub(super) fn find(handle: Handle, function: &str) -> Result<Arc<Self>> {
        required((handle != Handle::NULL).then_some(()), function, "comm")?;
        let found = lock(&HANDLES).live.get(&handle).cloned();
        found.ok_or_else(|| Status::InvalidArgument.warn("Error: corrupted comm object detected"))
    }

    /// Ends a handle. The sockets close when the last operation has let go of the communicator.
    pub(super) fn remove(handle: Handle) -> Result<Arc<Self>> {
        lock(&HANDLES).live.remove(&handle).ok_or_else(|| {
            Status::InvalidArgument.warn(format!("comm {:#x} has already been destroyed", handle.0))
        })
    }

    /// The other ranks of the same communicator that are in this process.
    pub(super) fn siblings(&self) -> Vec<Arc<Self>> {
        let id = |communicator: &Self| communicator.joined().map(|member| member.id);
        let is_sibling = |other: &&Arc<Self>| other.handle != self.handle && id(other) == id(self);
        lock(&HANDLES).live.values().filter(is_sibling).cloned().collect()
    }

    pub(super) fn joined(&self) -> Option<&Member> {
        self.membership.get()?.as_ref().ok()
    }

    /// What `ncclCommGetAsyncError` says.
    pub(super) fn status(&self) -> Status {
        match self.membership.get() {
            None => Status::InProgress,
            Some(Err(status)) => *status,
            Some(Ok(member)) => lock(&member.queue).status,
        }
    }

    /// Refuses a communicator that is not set up yet, or has failed.
    pub(super) fn ready(&self) -> Result<&Member> {
        match (self.status(), self.joined()) {
            (Status::Success, Some(member)) => Ok(member),
            (Status::InProgress, _) => Err(Status::InvalidArgument.warn(
                "Attempt to use communicator before the previous operation returned ncclSuccess",
            )),
            (status, _) => Err(status.into()),
        }
    }
}
