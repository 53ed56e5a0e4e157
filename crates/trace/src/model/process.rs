//! One process's record.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    time::Duration,
};

use super::{
    Counts, Datatype, DatatypeId, DeviceAction, DeviceSpan, KernelFault, KernelId, MpiAction,
    MpiError, NcclAction, Time,
};

/// All that one process recorded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Process {
    /// Its rank in `MPI_COMM_WORLD`. Before `MPI_Init` it is the launcher's number for it, if any.
    pub(crate) rank: Option<u32>,
    /// The name of its node.
    pub(crate) host: String,
    /// Its process id on that node.
    pub(crate) pid: u32,
    /// The first line of `MPI_Get_library_version`.
    pub(crate) mpi_library: String,
    /// Whether its MPI says that it can read device memory, if it says.
    pub(crate) is_mpi_gpu_aware: Option<bool>,
    /// Whether its GPUs are the simulator's.
    pub(crate) is_simulated: bool,
    /// The level that `MPI_Init_thread` provided.
    pub(crate) thread_level: ThreadLevel,
    /// How far it has come in MPI.
    pub(crate) phase: Phase,
    /// Its exit status, once it has called `exit` or returned from `main`.
    pub(crate) exit_status: Option<i32>,
    /// When the library was loaded.
    pub(crate) started: Time,
    /// When it was last known to be alive.
    pub(crate) heartbeat: Time,
    /// The nanoseconds between two heartbeats, which are more on a network file system.
    pub(crate) heartbeat_period: u64,
    /// Whether it has stopped recording at the reader's request, after it sampled its threads.
    pub(crate) is_frozen: bool,
    /// Grows whenever one of its calls starts or ends.
    pub(crate) progress: u64,
    /// How many of the program's threads are in no recorded call, and could still make one.
    /// It is `None` until they have been counted, which happens only while the process is stalled.
    pub(crate) free_threads: Option<u32>,

    /// The calls that its threads are inside now.
    pub(crate) current: Vec<CurrentCall>,
    /// The operations that were started and have not been completed.
    pub(crate) pending: Vec<Event>,
    /// How many operations it has made with each partner.
    pub(crate) counts: Counts,
    /// Its first calls, in the order of their starts. A call has one event for each action.
    pub(crate) log: Vec<Event>,
    /// When the work that the logged calls queued ran on the device.
    pub(crate) device_spans: Vec<DeviceSpan>,
    /// What must be known even if the log is full.
    pub(crate) incidents: Vec<Incident>,
    /// One for each function and stack, over the whole run.
    pub(crate) totals: Vec<Total>,
    /// What it sent to each rank, over the whole run.
    pub(crate) traffic: Vec<Traffic>,
    /// Whether some of its file made no sense. Each count in `dropped` is then at least 1.
    pub(crate) is_damaged: bool,
    /// What did not fit.
    pub(crate) dropped: Dropped,

    /// The wrapped functions that it called, indexed by [`FunctionId`].
    pub(crate) functions: Vec<Function>,
    /// Innermost frame first, without the library's own. They are indexed by [`StackId`].
    pub(crate) stacks: Vec<Vec<Frame>>,
    /// The executable and the shared libraries that the stacks pass through.
    pub(crate) modules: Vec<PathBuf>,
    /// The datatypes that it used.
    pub(crate) datatypes: BTreeMap<DatatypeId, Datatype>,
    /// The names of the kernels that it launched, as the linker knows them.
    pub(crate) kernels: HashMap<KernelId, String>,
}

impl Process {
    /// The time between two of its heartbeats, within a bound that no record can move.
    pub(crate) fn heartbeat_interval(&self) -> Duration {
        Duration::from_nanos(self.heartbeat_period).min(Duration::from_secs(5))
    }

    /// Whether it is in no recorded call, and each of its threads waits for another of them.
    pub(crate) fn is_parked(&self) -> bool {
        !self.is_damaged
            && self.current.is_empty()
            && self.free_threads == Some(0)
            && self.exit_status.is_none()
    }

    /// The name of a wrapped function, such as `MPI_Send`.
    pub(crate) fn name_of(&self, function: FunctionId) -> &str {
        self.functions.get(function.0 as usize).map_or("an unrecorded call", |known| &known.name)
    }

    /// The frames of a stack. There are none if it was dropped.
    pub(crate) fn frames(&self, stack: StackId) -> &[Frame] {
        self.stacks.get(stack.0 as usize).map_or(&[], Vec::as_slice)
    }
}

/// Which threads may call MPI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ThreadLevel {
    /// There is only one.
    #[default]
    Single,
    /// Only the one that started MPI.
    Funneled,
    /// Any, but one at a time.
    Serialized,
    /// Any, at any time.
    Multiple,
}

/// How far a process has come in MPI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    /// `MPI_Init` has not returned.
    #[default]
    Started,
    /// It may call MPI.
    Initialized,
    /// It is inside `MPI_Finalize`.
    Finalizing,
    /// `MPI_Finalize` has returned.
    Finalized,
}

/// An index into [`Process::functions`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FunctionId(pub(crate) u32);

/// An index into [`Process::stacks`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StackId(pub(crate) u32);

/// A function that the library wraps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Function {
    /// Such as `MPI_Send`.
    pub(crate) name: String,
    /// The library that it belongs to.
    pub(crate) layer: Layer,
}

/// The libraries whose calls are recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    /// MPI.
    Mpi,
    /// CUDA, HIP or OpenCL.
    Device,
    /// NCCL or RCCL.
    Nccl,
}

/// One level of a stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Frame {
    /// Compiled code.
    Native {
        /// An index into [`Process::modules`].
        module: u32,
        /// An address in the calling or faulting instruction, as the module's file numbers it.
        address: u64,
    },
    /// Python code, whose interpreter knows the line.
    Python {
        /// The script's path.
        file: String,
        /// The line in it.
        line: u32,
        /// The function's name.
        function: String,
    },
}

/// One call of a wrapped function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Call {
    /// Its place among the process's calls.
    pub(crate) number: u64,
    /// What was called.
    pub(crate) function: FunctionId,
    /// From where.
    pub(crate) stack: StackId,
    /// The thread's place among those that made a call.
    pub(crate) thread: u16,
    /// When it started.
    pub(crate) start: Time,
    /// When it returned, if it has.
    pub(crate) end: Option<Time>,
}

/// Something that a call did. `MPI_Sendrecv` has two events, and `MPI_Waitall` one for each request.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event {
    /// The call.
    pub(crate) call: Call,
    /// What it did.
    pub(crate) action: Action,
}

/// What a call did, by library.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    /// Nothing that is judged. Only its time counts.
    Other,
    /// In MPI.
    Mpi(MpiAction),
    /// In CUDA, HIP or OpenCL.
    Device(DeviceAction),
    /// In NCCL or RCCL.
    Nccl(NcclAction),
}

/// A call that has not returned.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CurrentCall {
    /// The call.
    pub(crate) call: Call,
    /// What it set out to do.
    pub(crate) actions: Vec<Action>,
    /// The indexes in [`Process::pending`] of the operations that it waits for.
    pub(crate) awaited: Vec<usize>,
}

/// A rare event, which is recorded even when the log is full.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Incident {
    /// When it happened.
    pub(crate) time: Time,
    /// The call that the thread was inside, if any.
    pub(crate) during: Option<CurrentCall>,
    /// What happened.
    pub(crate) kind: IncidentKind,
}

impl Incident {
    /// Whether it is a crash, an abort or a fatal error of MPI, any of which ends the whole job.
    pub(crate) fn is_fatal(&self) -> bool {
        match &self.kind {
            IncidentKind::Crash { .. } | IncidentKind::Abort { .. } => true,
            IncidentKind::MpiError(error) => error.is_fatal,
            _ => false,
        }
    }

    /// Whether the process does not go on after it.
    pub(crate) fn ends_the_process(&self) -> bool {
        self.is_fatal() || matches!(self.kind, IncidentKind::Exit { .. })
    }
}

/// The kinds of [`Incident`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum IncidentKind {
    /// A fatal signal.
    Crash {
        /// The signal's number.
        signal: i32,
        /// Its `si_code`.
        code: i32,
        /// The address that faulted.
        address: u64,
        /// Where the thread was.
        stack: StackId,
    },
    /// Where a thread that was in no recorded call was, when the reader asked.
    Sample {
        /// Its stack.
        stack: StackId,
    },
    /// The program called `exit`, or returned from `main`, before `MPI_Finalize`.
    Exit {
        /// From where.
        stack: StackId,
    },
    /// The program called `MPI_Abort`.
    Abort {
        /// The error code that it gave.
        code: i32,
    },
    /// MPI raised an error.
    MpiError(MpiError),
    /// The GPU's runtime, or NCCL, returned an error.
    DeviceError {
        /// The vendor's number for it.
        code: i32,
        /// The vendor's name for it.
        name: String,
        /// On a simulated GPU, the fault that has stopped a kernel, if one has.
        fault: Option<KernelFault>,
    },
    /// The call does something that is not followed, such as "one-sided communication".
    Unfollowed(String),
}

/// The sum of all calls of one function from one stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Total {
    /// What was called.
    pub(crate) function: FunctionId,
    /// From where.
    pub(crate) stack: StackId,
    /// How often.
    pub(crate) count: u64,
    /// The time inside the calls.
    pub(crate) nanoseconds: u64,
    /// The time on the device of the work that they queued.
    pub(crate) device_nanoseconds: u64,
    /// The data that they moved.
    pub(crate) bytes: u64,
}

/// What one rank sent to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traffic {
    /// A rank of `MPI_COMM_WORLD`.
    pub(crate) destination: u32,
    /// How many messages.
    pub(crate) messages: u64,
    /// Their size in all.
    pub(crate) bytes: u64,
}

/// What a record lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dropped {
    /// The calls after the log's last. The log has no gap before that.
    pub(crate) calls: u64,
    /// Pending operations, and threads, for which there was no slot.
    pub(crate) operations: u64,
    /// Stacks, datatypes, communicators, totals and incidents for which there was no room.
    pub(crate) definitions: u64,
    /// The actions of current calls and pending operations whose lists of counts were left out.
    pub(crate) cut_actions: u64,
    /// The `errno` with which the file could not grow, if that and no limit was the reason.
    pub(crate) write_error: Option<i32>,
}
