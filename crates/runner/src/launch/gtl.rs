//! Lets a program without Cray's GTL library start where the site turns GPU support on for everyone.
//!
//! With `MPICH_GPU_SUPPORT_ENABLED=1`, Cray MPICH aborts in `MPI_Init` unless GTL is loaded.

use linkage::Inspector;
use toolkits::MpiKind;

use super::Workload;
use crate::{Setting, binary::Binary, command_line::CommandLine};

const SWITCH: &str = "MPICH_GPU_SUPPORT_ENABLED";

/// Whether the switch is on in the environment, and the program is known not to load GTL.
pub(super) fn is_required_and_missing(setting: &Setting, binary: &Binary) -> bool {
    let env = &setting.env;
    let is_switched_on = env.get(SWITCH).is_some_and(|value| value != "0");
    let is_gtl = |library: &str| library.contains("libmpi_gtl_");
    if binary.mpi != Some(MpiKind::CrayMpich)
        || !is_switched_on
        || env.get("LD_PRELOAD").is_some_and(is_gtl)
    {
        return false;
    }
    match Inspector::new(env.clone()).inspect(binary.inspected()) {
        // A program that loads MPI only when it runs, as Python does, may load GTL then too.
        Ok(report) => {
            report.mpi_library().is_some()
                && !report.libraries().iter().any(|library| is_gtl(&library.name()))
        }
        // A dry run has built nothing. Only a build for CUDA or HIP would link GTL.
        Err(_) => {
            setting.request.dry_run && !binary.inspected().exists() && binary.vendor().is_none()
        }
    }
}

/// Turns the switch off for `program`, and returns a note that says so. It stays on if the user
/// asked for GPU-aware MPI on a GPU, as MPI's own error then names what is missing.
pub(super) fn turn_off_gpu_support(
    workload: &Workload,
    program: &mut CommandLine,
) -> Option<String> {
    if workload.gpu_aware && workload.vendor.is_some() {
        return None;
    }
    program.set_env(SWITCH, "0");
    Some(format!(
        "GPU-aware switch: {SWITCH}=0 for this program, as it links no GTL and Cray MPICH would abort with the switch on"
    ))
}
