//! The environment variables that `doctor --report` includes for a support ticket.

use toolkits::{Archs, Env, Gtl, SEARCH_VARIABLES};

use crate::visible::VISIBILITY_VARIABLES;

/// These are exact names and never prefixes, because launchers store secrets under `OMPI_MCA_*` and
/// `SLURM_*`.
#[rustfmt::skip]
const RUN_TIME_VARIABLES: &[&str] = &[
    "LOADEDMODULES", "PE_ENV", "CC", "CXX", "FC", "CPATH", "LD_PRELOAD",
    "MPICH_GPU_SUPPORT_ENABLED", "MPICH_GPU_IPC_ENABLED", "MPIR_CVAR_ENABLE_GPU", "I_MPI_OFFLOAD",
    "MV2_USE_CUDA", "MV2_USE_ROCM", "MVP_ENABLE_GPU", "OMPI_MCA_opal_cuda_support",
    "OMPI_MCA_pml", "OMPI_MCA_btl", "OPAL_PREFIX", "UCX_TLS", "FI_PROVIDER",
    "NCCL_SOCKET_IFNAME", "CUDA_DEVICE_ORDER", "HSA_XNACK", "HSA_OVERRIDE_GFX_VERSION",
    "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "POCL_DEVICES",
    "BOOTCAMP_SIMULATED_GPUS", "BOOTCAMP_SIMULATED_ARCH", "BOOTCAMP_SIMULATOR_CHECKS", "BOOTCAMP_CLANG",
    "SLURM_JOB_ID", "SLURM_JOB_PARTITION", "SLURM_MPI_TYPE",
    "PBS_JOBID", "PBS_QUEUE", "PBS_NODEFILE", "LSB_JOBID", "LSB_QUEUE", "LSB_MCPU_HOSTS",
];

/// The environment variables that affect a build or a launch and are set, as `NAME=value`. They
/// come from a fixed list, so no credential ends up in a ticket.
pub fn relevant_env_vars(env: &Env) -> Vec<String> {
    let target = Archs::of_cray_target(env);
    let gtl = target.iter().flat_map(Archs::names).flat_map(|arch| Gtl::variables(arch));
    let fixed = [SEARCH_VARIABLES, &VISIBILITY_VARIABLES, RUN_TIME_VARIABLES].concat();
    let names = fixed.into_iter().map(String::from).chain(gtl);
    names.filter_map(|name| Some(format!("{name}={}", env.raw(&name)?.to_string_lossy()))).collect()
}
