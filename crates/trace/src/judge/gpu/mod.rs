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

use crate::{Finding, Symbols, model::Job};

/// Adds the GPU's faults to the other `findings`, and removes those that only follow from them.
pub(super) fn add(job: &Job, symbols: &Symbols, findings: &mut Vec<Finding>) {
    if let Some(unaware) = host_access::mpi_not_gpu_aware(job, symbols) {
        // MPI's own error, at that call or at its wait, says less.
        let follows = [Cause::RankCrashed, Cause::MpiNotFinalized, Cause::MpiBadArgument];
        findings.retain(|it| !follows.contains(&it.cause));
        findings.push(unaware);
    }
    if let Some(fault) = kernel_faults::find(job, symbols) {
        // A program answers such an error with `exit`, `MPI_Abort` or an exception.
        findings.retain(|it| ![Cause::RankCrashed, Cause::MpiNotFinalized].contains(&it.cause));
        findings.push(fault);
    }
    for crash in findings.iter_mut().filter(|it| it.cause == Cause::RankCrashed) {
        host_access::explain_crash(job, crash, symbols);
    }
    findings.extend(unsynchronized::find(job, symbols));
}
