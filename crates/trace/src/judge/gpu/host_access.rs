//! Finds device memory that was used as the host's: by an MPI that is not GPU-aware, or by the program.

use std::collections::HashSet;

use causes::Cause;
use toolkits::MpiKind;

use super::{
    memory::{Allocation, Allocations, MpiBuffer, mpi_buffers},
    runtime::{Runtime, gpu_of},
};
use crate::{
    Finding, Severity, Site, Symbols,
    judge::{
        folding::{Caller, Findings, Rule, Wording},
        rank_list::RankList,
    },
    model::{Call, Incident, IncidentKind, Job, Layer, Process},
};

/// The classes of error with which an MPI reports memory that it could not read.
const READ_ERRORS: [&str; 3] = ["MPI_ERR_OTHER", "MPI_ERR_INTERN", "MPI_ERR_UNKNOWN"];

const OPENCL_FIX: &str = "Map the memory with clEnqueueSVMMap around the call. \
                          Or give MPI a host buffer, and copy with clEnqueueSVMMemcpy.";

/// A buffer in device memory that MPI was given, and had not finished with.
struct Given<'a> {
    process: &'a Process,
    call: Call,
    buffer: MpiBuffer,
    allocation: Option<Allocation>,
}

/// MPI's failure to read device memory. An MPI that did read it, as on an APU, gets no finding.
pub(super) fn mpi_not_gpu_aware(job: &Job, symbols: &Symbols) -> Option<Finding> {
    let given: Vec<Given> = job.processes.iter().flat_map(|it| unfinished(job, it)).collect();
    given.first()?;
    let failure = first_failure(job);
    let (first, outcome) = match failure {
        Some((process, incident)) => explain(&given, process, incident, symbols)?,
        None => {
            let is_refused =
                |it: &&Given| it.process.is_mpi_gpu_aware == Some(false) && it.has_vendor();
            let first = given.iter().find(is_refused).filter(|_| !has_read_device_memory(job))?;
            (first, "The call never finished.".into())
        }
    };

    let site = Site::of(first.process, &first.call, symbols);
    let mut sites = vec![site.clone()];
    sites.extend(
        given
            .iter()
            .map(|it| Site::of(it.process, &it.call, symbols))
            .filter(|other| other.rank != site.rank && other.location == site.location),
    );
    sites.dedup_by_key(|site| site.rank);
    let ranks: RankList = sites.iter().map(|site| site.rank).collect();
    let gpu = gpu_of(first.process, first.runtime());
    let message =
        format!("{ranks} gave {site} a buffer in the {gpu}'s memory, which this MPI cannot read");
    let mut details = vec![outcome];
    if let Some(allocation) = &first.allocation {
        let allocated = Site::of(first.process, &allocation.call, symbols);
        details.push(format!("The buffer is from {allocated}."));
        sites.insert(1, allocated);
    }
    let failed = failure.and_then(|(process, incident)| Some((process, incident.during.as_ref()?)));
    let failed = failed.map(|(process, current)| Site::of(process, &current.call, symbols));
    sites.extend(failed.filter(|site| !sites.contains(site)));
    let library = first.process.mpi_library.split_whitespace().collect::<Vec<_>>().join(" ");
    details.push(match first.process.is_mpi_gpu_aware.filter(|_| first.has_vendor()) {
        Some(false) => format!("The MPI says that its GPU support is absent or off: {library}."),
        Some(true) => {
            format!("The MPI says that it has GPU support, yet this call lacks it: {library}.")
        }
        None => format!("The MPI is {library}."),
    });
    let (cause, severity) = (Cause::MpiNotGpuAware, Severity::Error);
    Some(Finding { cause, severity, message, details, fix: first.fix(), sites })
}

fn unfinished<'a>(job: &Job, process: &'a Process) -> Vec<Given<'a>> {
    let failed = process.incidents.iter().filter(|it| is_failure(it));
    let calls = failed.filter_map(|incident| incident.during.as_ref()).chain(&process.current);
    let current = calls.flat_map(|it| it.actions.iter().map(|action| (it.call, action)));
    let pending = process.pending.iter().map(|event| (event.call, &event.action));
    let mut allocations = None;
    let mut given = Vec::new();
    for (call, action) in current.chain(pending) {
        for buffer in mpi_buffers(job, process, action).into_iter().filter(|it| it.is_device_only) {
            let allocations = allocations.get_or_insert_with(|| Allocations::last_of(process));
            let allocation = allocations.holding(buffer.range.start).cloned();
            given.push(Given { process, call, buffer, allocation });
        }
    }
    given
}

fn is_failure(incident: &Incident) -> bool {
    match &incident.kind {
        IncidentKind::MpiError(error) if READ_ERRORS.contains(&&*error.class) => true,
        _ => incident.ends_the_process(),
    }
}

fn first_failure(job: &Job) -> Option<(&Process, &Incident)> {
    let incidents =
        job.processes.iter().flat_map(|it| it.incidents.iter().map(move |one| (it, one)));
    incidents.filter(|(_, it)| is_failure(it)).min_by_key(|(_, incident)| incident.time)
}

/// The buffer that made MPI fail, if one did, and what happened.
fn explain<'a, 'b>(
    given: &'b [Given<'a>],
    failed: &Process,
    incident: &Incident,
    symbols: &Symbols,
) -> Option<(&'b Given<'a>, String)> {
    let call = incident.during.as_ref()?.call;
    failed.functions.get(call.function.0 as usize).filter(|it| it.layer == Layer::Mpi)?;
    let site = Site::of(failed, &call, symbols);
    let mut own = given.iter().filter(|it| std::ptr::eq(it.process, failed));
    let outcome = match &incident.kind {
        IncidentKind::Crash { signal: libc::SIGSEGV | libc::SIGBUS, address, .. } => {
            let culprit = own.find(|it| it.holds(*address))?;
            return Some((
                culprit,
                format!("Rank {} crashed on that buffer in {site}.", site.rank),
            ));
        }
        IncidentKind::MpiError(error) if READ_ERRORS.contains(&&*error.class) => {
            format!("Rank {} got {} in {site}.", site.rank, error.class)
        }
        IncidentKind::Crash { signal: libc::SIGABRT, .. } | IncidentKind::Exit { .. } => {
            format!("MPI ended rank {} in {site}.", site.rank)
        }
        _ => return None,
    };
    // Within a node the receiver reads the sender's buffer, so the one that fails may have none.
    let culprit = own.next().or(given.first())?;
    (culprit.process.is_mpi_gpu_aware != Some(true) || !culprit.has_vendor())
        .then_some((culprit, outcome))
}

/// Whether any operation on device memory has finished.
fn has_read_device_memory(job: &Job) -> bool {
    job.processes.iter().any(|process| {
        let pending: HashSet<u64> = process.pending.iter().map(|event| event.call.number).collect();
        let has_finished = |call: &Call| call.end.is_some() && !pending.contains(&call.number);
        let finished = process.log.iter().filter(|event| has_finished(&event.call));
        finished.flat_map(|it| mpi_buffers(job, process, &it.action)).any(|it| it.is_device_only)
    })
}

impl Given<'_> {
    fn holds(&self, address: u64) -> bool {
        self.allocation.as_ref().map_or(&self.buffer.range, |it| &it.range).contains(&address)
    }

    fn runtime(&self) -> Runtime {
        Runtime::of(self.process, self.allocation.as_ref().map_or(&self.call, |it| &it.call))
    }

    /// What an MPI says of its GPU support is about CUDA and ROCm alone.
    fn has_vendor(&self) -> bool {
        self.runtime().vendor().is_some()
    }

    fn fix(&self) -> String {
        let Some(vendor) = self.runtime().vendor() else { return OPENCL_FIX.into() };
        let staging = format!("Give MPI a host buffer, and copy with {}.", self.runtime().copy());
        let kind = MpiKind::of_banner(&self.process.mpi_library);
        let switch = kind.gpu_switch_text(vendor);
        if self.process.is_mpi_gpu_aware == Some(true) {
            staging
        } else if kind == MpiKind::CrayMpich {
            format!("{staging} Or export {switch} in the job, and link the program with GTL.")
        } else if switch.is_empty() {
            format!("{staging} Or load an MPI that was built with GPU support.")
        } else {
            format!(
                "{staging} Or load an MPI that was built with GPU support, and export {switch}."
            )
        }
    }
}

/// OpenCL's coarse-grained memory, given to MPI while it was not mapped. That need not crash: on a
/// CPU it works, and on NVIDIA's GPUs the host reads a stale copy.
pub(super) fn unmapped_memory(job: &Job, symbols: &Symbols) -> Vec<Finding> {
    let rule = Rule { cause: Cause::MpiNotGpuAware, severity: Severity::Warning, name: "unmapped" };
    let mut findings = Findings::new(symbols);
    let allocates = |it: &&Process| it.functions.iter().any(|it| it.name == "clSVMAlloc");
    for process in job.processes.iter().filter(allocates) {
        let mut allocations = Allocations::default();
        for event in &process.log {
            allocations.replay(event);
            let buffers = mpi_buffers(job, process, &event.action);
            let allocation = (buffers.iter().filter(|it| it.is_device_only))
                .filter_map(|it| allocations.holding(it.range.start))
                .find(|it| process.name_of(it.call.function) == "clSVMAlloc");
            let Some(allocation) = allocation else { continue };
            let callers = [&event.call, &allocation.call].map(|call| Caller::of(process, call));
            findings.add(rule, callers, |[call, allocated]| Wording {
                message: format!(
                    "rank {} gave {call} coarse-grained memory of an OpenCL device that was not mapped",
                    call.rank
                ),
                details: vec![
                    format!("The buffer is from {allocated}."),
                    "That works if the device is the CPU. With a GPU, MPI uses stale data or crashes.".into(),
                ],
                fix: OPENCL_FIX.into(),
            });
        }
    }
    findings.finish()
}

/// Adds to a crash's finding that the address was in device memory, if it was.
pub(super) fn explain_crash(job: &Job, crash: &mut Finding, symbols: &Symbols) -> Option<()> {
    let rank = crash.sites.first()?.rank;
    let process = job.rank(rank).or(job.processes.first().filter(|it| it.rank.is_none()))?;
    let address = process.incidents.iter().find_map(|incident| match incident.kind {
        IncidentKind::Crash { signal: libc::SIGSEGV, address, .. } => Some(address),
        _ => None,
    })?;
    let allocations = Allocations::last_of(process);
    let allocation = allocations.holding(address).filter(|it| !it.is_host_visible)?;
    let runtime = Runtime::of(process, &allocation.call);
    let allocated = Site::of(process, &allocation.call, symbols);
    let gpu = gpu_of(process, runtime);
    let fact = format!(
        "That address is in the {gpu}'s memory, from {allocated}, which the host cannot use."
    );
    crash.details.insert(0, fact);
    crash.fix = format!("Copy the data with {}, and use the host's copy there.", runtime.copy());
    crash.sites.push(allocated);
    Some(())
}
