//! The faults that can be found in a [`Report`], with one module for each kind.

mod gpu_arch;
mod gpu_libraries;
mod install;
mod missing;
mod mixes;
mod simulator;
mod symbol_versions;

use causes::Failure;
use toolkits::Vendor;

use crate::{Gpus, Report};

/// All findings, in the order in which a run would hit them. Those that stop the loader come first.
pub(crate) fn all(report: &Report, gpus: &Gpus) -> Vec<Failure> {
    let mut findings = Vec::from_iter(missing::interpreter(report));
    findings.extend(missing::libraries(report));
    findings.extend(symbol_versions::too_old(report));
    findings.extend(mixes::mixed_mpis(report));
    findings.extend(mixes::mixed_toolkits(report, Vendor::Amd));
    findings.extend(mixes::mixed_toolkits(report, Vendor::Nvidia));
    findings.extend(simulator::mixed_with_real(report));
    findings.extend(gpu_libraries::stubs(report));
    findings.extend(gpu_libraries::gtl_not_linked(report));
    findings.extend(gpu_arch::mismatches(report, gpus));
    findings
}
