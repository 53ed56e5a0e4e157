//! Adds up the calls and the kernels of all ranks, by source line.

use std::collections::{BTreeMap, HashMap};

use serde::{Serialize, Serializer};

use super::{ranks::end_of, units::seconds};
use crate::{
    Location, Symbols,
    model::{
        Action, Call, DeviceAction, DeviceSpan, Event, FunctionId, KernelId, Layer, MpiAction,
        Process, StackId, Total, Work,
    },
    symbols::demangle,
};

/// How the names of the calls of start-up begin.
const OPENING: [&str; 6] =
    ["MPI_Init", "cuInit", "hipInit", "cuCtxCreate", "cuDevicePrimaryCtxRetain", "ncclCommInit"];
const CLOSING: [&str; 5] = [
    "MPI_Finalize",
    "cuCtxDestroy",
    "cuDevicePrimaryCtxRelease",
    "ncclCommFinalize",
    "ncclCommDestroy",
];

/// What a row of the table of calls stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    /// A call that starts or ends MPI, a GPU's context or an NCCL communicator.
    Startup,
    /// Any other call of MPI.
    Mpi,
    /// Any other call of CUDA, HIP, OpenCL or NCCL.
    Gpu,
    /// A kernel on the device. The call that launched it has its own row.
    Kernel,
}

impl Kind {
    pub(super) fn of(process: &Process, function: FunctionId) -> Self {
        let Some(function) = process.functions.get(function.0 as usize) else { return Self::Mpi };
        if is_one_of(&OPENING, &function.name) || is_one_of(&CLOSING, &function.name) {
            Self::Startup
        } else if function.layer == Layer::Mpi {
            Self::Mpi
        } else {
            Self::Gpu
        }
    }
}

/// Whether a call starts MPI, a GPU or NCCL.
pub(super) fn is_opening(process: &Process, call: &Call) -> bool {
    is_one_of(&OPENING, process.name_of(call.function))
}

fn is_one_of(prefixes: &[&str], name: &str) -> bool {
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

/// All the calls of one function, or the runs of one kernel, from one source line.
#[derive(Serialize)]
pub(super) struct Row {
    pub(super) name: String,
    pub(super) kind: Kind,
    #[serde(flatten)]
    pub(super) location: Location,
    pub(super) count: u64,
    /// The host's time in the call, or a kernel's on the device.
    pub(super) seconds: f64,
    /// The time on the device of a kernel, or of the copies that a call queued.
    pub(super) device_seconds: f64,
    pub(super) bytes: u64,
}

/// An index into the rows of [`Calls`].
pub(super) type RowId = usize;

/// A function and a stack of one process, and the kernel that it launched, if any.
type Site = (FunctionId, StackId, Option<KernelId>);

/// The table of calls.
#[derive(Default)]
pub(super) struct Calls {
    pub(super) rows: Vec<Row>,
    by_line: HashMap<(String, Kind, Location), RowId>,
    /// For each process, the row of each of its sites.
    by_site: Vec<HashMap<Site, RowId>>,
}

impl Calls {
    pub(super) fn of(processes: &[Process], symbols: &Symbols) -> Self {
        let mut calls = Self::default();
        for process in processes {
            calls.add(process, symbols);
        }
        calls
    }

    /// The row of a logged call of the process with this index, or of the kernel that it launched.
    pub(super) fn row_of(
        &self,
        process: usize,
        call: &Call,
        kernel: Option<KernelId>,
    ) -> Option<RowId> {
        self.by_site.get(process)?.get(&(call.function, call.stack, kernel)).copied()
    }

    /// The rows with the costliest first, except that start-up is last.
    pub(super) fn by_cost(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.rows.iter().filter(|row| row.count > 0).collect();
        rows.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        rows.sort_by_key(|row| row.kind == Kind::Startup);
        rows
    }

    fn add(&mut self, process: &Process, symbols: &Symbols) {
        let mut sites = HashMap::new();
        let mut row_at = |calls: &mut Self, site: Site| {
            *sites.entry(site).or_insert_with(|| calls.find_or_add_row(process, site, symbols))
        };

        // Every logged call needs a row, even if there was no room for its total.
        for event in &process.log {
            row_at(self, (event.call.function, event.call.stack, None));
        }
        let kernels = logged_kernels(process);
        let received = logged_receives(process);
        for mut total in totals_of(process) {
            // The total of MPI_Irecv has the size of its buffers. Only the log has what arrived.
            if let Some((calls, bytes)) = received.get(&(total.function, total.stack)) {
                total.bytes = (bytes * total.count as f64 / calls).round() as u64;
            }
            let launched = kernels.get(&(total.function, total.stack));
            let id = row_at(self, (total.function, total.stack, None));
            let row = &mut self.rows[id];
            row.count = row.count.saturating_add(total.count);
            row.seconds += seconds(total.nanoseconds);
            row.bytes = row.bytes.saturating_add(total.bytes);
            let Some(launched) = launched else {
                row.device_seconds += seconds(total.device_nanoseconds);
                continue;
            };
            // A total knows only the stack. The log tells how its kernels share that.
            let all_launches: f64 = launched.values().map(|logged| logged.launches).sum();
            let all_seconds: f64 = launched.values().map(|logged| logged.seconds).sum();
            for (&kernel, logged) in launched {
                let of_launches = logged.launches / all_launches;
                let of_time =
                    if all_seconds > 0.0 { logged.seconds / all_seconds } else { of_launches };
                let id = row_at(self, (total.function, total.stack, Some(KernelId(kernel))));
                let row = &mut self.rows[id];
                let launches = (total.count as f64 * of_launches).round() as u64;
                row.count = row.count.saturating_add(launches);
                row.seconds += seconds(total.device_nanoseconds) * of_time;
                row.device_seconds = row.seconds;
            }
        }
        self.by_site.push(sites);
    }

    fn find_or_add_row(&mut self, process: &Process, site: Site, symbols: &Symbols) -> RowId {
        let (function, stack, kernel) = site;
        let (name, kind) = match kernel {
            None => (process.name_of(function).into(), Kind::of(process, function)),
            Some(kernel) => {
                let name = process.kernels.get(&kernel).map(|name| demangle(name));
                (name.unwrap_or_else(|| "an unnamed kernel".into()), Kind::Kernel)
            }
        };
        let line = (name, kind, symbols.locate(process, stack));
        *self.by_line.entry(line).or_insert_with_key(|line| {
            let (name, kind, location) = line.clone();
            let (count, seconds, device_seconds, bytes) = Default::default();
            self.rows.push(Row { name, kind, location, count, seconds, device_seconds, bytes });
            self.rows.len() - 1
        })
    }
}

impl Serialize for Calls {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_seq(self.by_cost())
    }
}

/// A process's totals, and one more for each call that it was still in at its end.
pub(super) fn totals_of(process: &Process) -> impl Iterator<Item = Total> {
    let in_progress = process.current.iter().map(|current| Total {
        function: current.call.function,
        stack: current.call.stack,
        count: 1,
        nanoseconds: end_of(process).saturating_sub(current.call.start),
        ..Total::default()
    });
    process.totals.iter().copied().chain(in_progress)
}

/// The kernel that an event launched.
pub(super) fn kernel_of(event: &Event) -> Option<KernelId> {
    match event.action {
        Action::Device(DeviceAction::Enqueue { work: Work::Kernel { kernel, .. }, .. }) => {
            Some(kernel)
        }
        _ => None,
    }
}

/// When the work of each logged call ran on the device, by the call's number.
pub(super) fn device_spans(process: &Process) -> HashMap<u64, &DeviceSpan> {
    process.device_spans.iter().map(|span| (span.call, span)).collect()
}

/// What the log has of one kernel at one site.
#[derive(Default)]
struct Logged {
    launches: f64,
    seconds: f64,
}

/// The kernels that each function and stack launched, by their numbers.
fn logged_kernels(process: &Process) -> HashMap<(FunctionId, StackId), BTreeMap<u32, Logged>> {
    let spans = device_spans(process);
    let mut kernels: HashMap<_, BTreeMap<u32, Logged>> = HashMap::new();
    for event in &process.log {
        let Some(KernelId(kernel)) = kernel_of(event) else { continue };
        let at_site = kernels.entry((event.call.function, event.call.stack)).or_default();
        let logged = at_site.entry(kernel).or_default();
        logged.launches += 1.0;
        if let Some(span) = spans.get(&event.call.number) {
            logged.seconds += seconds(span.end.saturating_sub(span.start));
        }
    }
    kernels
}

/// For each stack that calls `MPI_Irecv`, its number of logged calls and the bytes that they received.
fn logged_receives(process: &Process) -> HashMap<(FunctionId, StackId), (f64, f64)> {
    let mut sums: HashMap<_, (f64, f64)> = HashMap::new();
    let mut site_of = HashMap::new();
    for Event { call, action } in &process.log {
        match action {
            Action::Mpi(MpiAction::Receive(it))
                if process.name_of(call.function) == "MPI_Irecv" =>
            {
                sums.entry((call.function, call.stack)).or_default().0 += 1.0;
                site_of.extend(it.request.map(|request| (request, (call.function, call.stack))));
            }
            Action::Mpi(MpiAction::Complete(done)) => {
                if let Some(site) = done.request.and_then(|request| site_of.remove(&request)) {
                    sums.entry(site).or_default().1 += done.matched.map_or(0, |it| it.bytes) as f64;
                }
            }
            _ => {}
        }
    }
    sums
}
