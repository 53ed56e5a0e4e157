//! Finds the simulator's code with a real GPU's runtime, and a real GPU's code with the simulator's.

use causes::{Cause, Failure};
use toolkits::Vendor;

use crate::{Library, Report, catalog::Role, gpu::GpuCode};

pub(super) fn mixed_with_real(report: &Report) -> Option<Failure> {
    let mut all_code =
        report.process.iter().flat_map(|file| file.gpu_code().map(move |code| (file, code)));
    let (file, code, runtime) = all_code.find_map(|(file, code)| {
        let is_other_kind = |runtime: &&Library| runtime.is_simulators() != code.is_simulated();
        Some((file, code, runtimes_for(report, code).find(is_other_kind)?))
    })?;
    let (file, library) = (file.name(), runtime.name());
    let failure = if code.is_simulated() {
        Failure::new(format!("{file} is built for the simulator, and {library} is a real GPU's"))
            .fix("run it with --simulate-gpus N, or take that toolkit off LD_LIBRARY_PATH")
            .fix("for the real GPU, build it again with the real toolkit")
    } else {
        Failure::new(format!("{file} is built for a real GPU, and {library} is the simulator's"))
            .fix("take the simulator's folders off LD_LIBRARY_PATH")
            .fix("for the simulator, build it again with --simulate-gpus N")
    };
    Some(failure.because(Cause::SimulatorMix).detail(report.provenance(runtime)))
}

/// The libraries that would be asked to load `code`, of those that are found.
fn runtimes_for<'a>(report: &'a Report, code: &GpuCode) -> impl Iterator<Item = &'a Library> {
    let vendor = code.vendor();
    report.own_libraries().filter(move |library| {
        let is_driver = vendor == Vendor::Nvidia && library.soname().starts_with("libcuda.");
        let is_runtime = library.role == Some(Role::Runtime(vendor));
        (is_driver || is_runtime) && library.path().is_some()
    })
}
