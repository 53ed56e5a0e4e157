//! The lock, what it guards, and what each thread has of its own.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    mem::ManuallyDrop,
    ops::{Deref, DerefMut},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
    time::{Duration, Instant},
};

use super::{
    Configuration, Error, Handle, Model, Result, StreamId, Vendor, address_space::AddressSpace,
    devices::Device, events::Event, modules::Modules, node, progress::Job, queue::Queue,
    streams::Stream, virtual_memory::VirtualMemory,
};

/// The interface through which a call came. Their rules differ in small ways.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Api {
    Hip,
    CudaRuntime,
    CudaDriver,
}

impl Api {
    /// The API that has a call of this name.
    pub(crate) const fn of(call: &str) -> Self {
        match call.as_bytes() {
            [b'c', b'u', b'd', b'a', ..] => Self::CudaRuntime,
            [b'c', b'u', ..] => Self::CudaDriver,
            _ => Self::Hip,
        }
    }

    pub(crate) fn vendor(self) -> Vendor {
        if self == Self::Hip { Vendor::Amd } else { Vendor::Nvidia }
    }
}

impl From<Vendor> for Api {
    fn from(vendor: Vendor) -> Self {
        match vendor {
            Vendor::Amd => Self::Hip,
            Vendor::Nvidia => Self::CudaRuntime,
        }
    }
}

/// All that the process's threads share.
pub(crate) struct State {
    pub(crate) model: Model,
    pub(super) devices: Vec<Device>,
    /// The device of each context.
    pub(super) contexts: HashMap<Handle, usize>,
    pub(super) memory: AddressSpace,
    pub(super) virtual_memory: VirtualMemory,
    pub(super) streams: BTreeMap<Handle, Stream>,
    pub(super) events: HashMap<Handle, Event>,
    pub(super) modules: Modules,
    pub(super) queue: Queue<Job>,
    /// What kernels have printed since the last synchronization.
    pub(super) printed: Vec<u8>,
    /// When the host last submitted work or finished waiting for it.
    pub(super) last_activity: Instant,
    pub(super) background: Option<std::thread::Thread>,
}

impl State {
    pub(super) fn new(model: Model, physical_indices: &[usize]) -> Self {
        let mut state = Self {
            model,
            devices: Vec::new(),
            contexts: HashMap::new(),
            memory: AddressSpace::new(physical_indices.len()),
            virtual_memory: VirtualMemory::default(),
            streams: BTreeMap::new(),
            events: HashMap::new(),
            modules: Modules::default(),
            queue: Queue::default(),
            printed: Vec::new(),
            last_activity: Instant::now(),
            background: None,
        };
        for &physical_index in physical_indices {
            state.add_device(physical_index);
        }
        state.adopt_managed_variables();
        state
    }
}

#[derive(Default)]
pub(crate) struct Thread {
    pub(crate) last_error: Option<Error>,
    /// Launches between their `<<<…>>>` and their call. An argument may itself launch a kernel.
    pub(crate) configurations: Vec<Configuration>,
    /// The driver's stack of contexts. The last one gives the current device.
    pub(super) contexts: Vec<Handle>,
    pub(super) per_thread_streams: Vec<StreamId>,
    pub(super) is_in_callback: bool,
}

pub(crate) fn this_thread<T>(access: impl FnOnce(&mut Thread) -> T) -> T {
    thread_local! {
        // It is never dropped, as C++ destructors free GPU memory after thread-local ones have run.
        static THREAD: RefCell<ManuallyDrop<Thread>> = RefCell::default();
    }
    THREAD.with_borrow_mut(|thread| access(thread))
}

/// One call's access to the state. It holds the lock, except while it waits.
pub(crate) struct Session {
    pub(crate) api: Api,
    pub(super) lock: &'static Mutex<State>,
    guard: Option<MutexGuard<'static, State>>,
}

impl Session {
    pub(super) fn open(lock: &'static Mutex<State>, api: Api) -> Self {
        Self { api, lock, guard: Some(lock.lock().unwrap_or_else(PoisonError::into_inner)) }
    }

    /// Lets other threads make calls for a while.
    pub(super) fn pause(&mut self, duration: Duration) {
        self.guard = None;
        std::thread::sleep(duration);
        *self = Self::open(self.lock, self.api);
    }
}

impl Deref for Session {
    type Target = State;

    fn deref(&self) -> &State {
        self.guard.as_ref().expect("only `pause` releases the lock")
    }
}

impl DerefMut for Session {
    fn deref_mut(&mut self) -> &mut State {
        self.guard.as_mut().expect("only `pause` releases the lock")
    }
}

static STATE: OnceLock<(Vendor, Mutex<State>)> = OnceLock::new();

/// The vendor whose calls have started the simulator, if any have.
pub(crate) fn started_vendor() -> Option<Vendor> {
    STATE.get().map(|&(vendor, _)| vendor)
}

fn start(api: Api) -> Result<&'static Mutex<State>> {
    let (vendor, state) = match STATE.get() {
        Some(started) => started,
        // The driver API alone does not start by itself: it needs `cuInit`.
        None if api == Api::CudaDriver => return Err(Error::NotInitialized),
        None => {
            let (model, visible) = node::discover(api.vendor())?;
            STATE.get_or_init(|| (model.vendor, Mutex::new(State::new(model, &visible))))
        }
    };
    // A node has one vendor's GPUs.
    if *vendor == api.vendor() { Ok(state) } else { Err(Error::NoDevice) }
}

/// Makes one call of `api`. A panic becomes an error, as it must not unwind into C.
pub(crate) fn call<T>(api: Api, body: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
    if this_thread(|thread| thread.is_in_callback) {
        super::explain("a stream's callback or host function must not call the GPU runtime");
        return Err(if api == Api::Hip { Error::NotSupported } else { Error::NotPermitted });
    }
    let locked_call = AssertUnwindSafe(|| body(&mut Session::open(start(api)?, api)));
    catch_unwind(locked_call).unwrap_or(Err(Error::Unknown))
}

/// Makes a call as a library does that is built on `vendor`'s runtime.
pub(crate) fn with<T>(vendor: Vendor, body: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
    call(vendor.into(), body)
}
