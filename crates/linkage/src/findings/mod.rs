//! The verdicts on a [`Report`].

mod gpu_arch;
mod gpu_libraries;
mod install;
mod missing;
mod mixes;
mod symbol_versions;

use causes::Failure;
use toolkits::Vendor;

use crate::{Gpus, Report};

/// In the order in which they strike: first what stops the loader.
pub(crate) fn all(report: &Report, gpus: &Gpus) -> Vec<Failure> {
    let mut findings = Vec::from_iter(missing::interpreter(report));
    findings.extend(missing::libraries(report));
    findings.extend(symbol_versions::too_old(report));
    findings.extend(mixes::of_mpis(report));
    findings.extend(mixes::of_toolkits(report, Vendor::Amd));
    findings.extend(mixes::of_toolkits(report, Vendor::Nvidia));
    findings.extend(gpu_libraries::stubs(report));
    findings.extend(gpu_libraries::gtl_not_linked(report));
    findings.extend(gpu_arch::mismatches(report, gpus));
    findings
}
