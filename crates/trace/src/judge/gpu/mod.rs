//! Finds the faults that involve a GPU, or an OpenCL device.

mod conflicts;
mod history;
mod host_access;
mod kernel_faults;
mod kernels;
mod memory;
mod ordering;
mod runtime;
#[cfg(test)]
mod tests;
mod unsynchronized;

use causes::Cause;

use crate::{Finding, Report, Symbols, model::Job};

/// The causes that say no more than that a rank ended.
const ENDINGS: [Cause; 2] = [Cause::RankCrashed, Cause::MpiNotFinalized];

/// Adds the GPU's faults to the report, and removes those that only follow from them.
pub(super) fn add(job: &Job, symbols: &Symbols, report: &mut Report) {
    let findings = &mut report.findings;
    if let Some(unaware) = host_access::mpi_not_gpu_aware(job, symbols) {
        // MPI's own error, at that call or at its wait, says less.
        findings.retain(|it| match it.cause {
            Cause::MpiBadArgument => !starts_at_a_call_of(it, &unaware),
            cause => !ENDINGS.contains(&cause),
        });
        findings.push(unaware);
    } else {
        findings.extend(host_access::unmapped_memory(job, symbols));
    }
    if let Some(fault) = kernel_faults::find(job, symbols) {
        // A program answers such an error with `exit`, `MPI_Abort` or an exception.
        findings.retain(|it| !ENDINGS.contains(&it.cause));
        findings.push(fault);
    } else {
        report.notes.extend(kernel_faults::refused_calls(job, symbols));
    }
    for crash in findings.iter_mut().filter(|it| it.cause == Cause::RankCrashed) {
        host_access::explain_crash(job, crash, symbols);
    }
    for fault in unsynchronized::find(job, symbols) {
        // It is the queued work that changed the buffer of that send.
        findings.retain(|it| it.cause != Cause::MpiBufferInUse || !starts_at_a_call_of(it, &fault));
        findings.push(fault);
    }
}

fn starts_at_a_call_of(finding: &Finding, other: &Finding) -> bool {
    finding.sites.first().is_some_and(|site| other.sites.contains(site))
}
