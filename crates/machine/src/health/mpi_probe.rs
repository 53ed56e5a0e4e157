//! Starts an MPI as a singleton in a probe, and asks for its version and its GPU support.

use causes::{Cause, Failure, Result};
use toolkits::{Env, Mpi, MpiKind, Vendor};

use crate::probe::{self, MpiAnswer, Request};

/// Prefixes of the environment variables that tell an MPI that it is one rank of a job. The probe
/// removes them, or `MPI_Init` would wait for the other ranks.
#[rustfmt::skip]
const JOB_PREFIXES: [&str; 12] = [
    "PMI_", "PMIX_ID", "PMIX_NAMESPACE", "PMIX_RANK", "PMIX_SERVER_", "SLURM_", "FLUX_", "PALS_",
    "OMPI_COMM_WORLD_", "OMPI_MCA_ess", "OMPI_MCA_orte_", "OMPI_MCA_pmix",
];

/// What the probes learned about one MPI library.
pub(super) struct MpiProbe {
    /// Its answer in the current environment. If `MPI_Init` failed, it was only loaded.
    pub(super) loaded: Result<MpiAnswer>,
    /// The result of `MPI_Init`.
    pub(super) start: Result,
    /// Its answer with the GPU-aware switch set, if the switch could make a difference.
    pub(super) switched: Option<MpiAnswer>,
}

impl MpiProbe {
    pub(super) fn of(env: &Env, mpi: &Mpi) -> Self {
        let is_job_variable =
            |name: &str| JOB_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        let mut singleton: Env =
            env.iter().filter(|(name, _)| !is_job_variable(&name.to_string_lossy())).collect();
        // Without this, Open MPI 4 starts a daemon.
        singleton.set("OMPI_MCA_ess_singleton_isolated", "1");
        // Open MPI 5 leaves its temporary files for the launcher to remove, and there is none here.
        let scratch = tempfile::tempdir();
        if let Ok(scratch) = &scratch {
            singleton.set("TMPDIR", scratch.path());
            singleton.set("OMPI_MCA_btl_sm_backing_directory", scratch.path());
        }

        // Cray MPICH starts only under a scheduler, so it is loaded without calling `MPI_Init`.
        let first = match ask(&singleton, mpi, mpi.kind != MpiKind::CrayMpich) {
            Ok(first) => first,
            Err(failure) => {
                return Self {
                    loaded: ask(&singleton, mpi, false),
                    start: Err(failure),
                    switched: None,
                };
            }
        };
        let might_change = |&vendor: &Vendor| {
            query(&first, vendor).is_some_and(|(_, aware)| !aware)
                && !is_switched_on(env, mpi, vendor)
                && !lacks_support(mpi, vendor)
        };
        let vendors: Vec<Vendor> = Vendor::ALL.into_iter().filter(might_change).collect();
        let switches = vendors.iter().flat_map(|&vendor| mpi.kind.gpu_switch(vendor));
        switches.for_each(|(name, on)| singleton.set(name, on));
        let switched = (!vendors.is_empty()).then(|| ask(&singleton, mpi, true).ok()).flatten();
        Self { loaded: Ok(first), start: Ok(()), switched }
    }
}

fn ask(env: &Env, mpi: &Mpi, start: bool) -> Result<MpiAnswer> {
    let Some(linked) = mpi.library() else {
        return Err(Failure::new(format!(
            "found no shared library for -l{}",
            mpi.libs.join(" -l")
        ))
        .because(Cause::LinkLibraryNotFound));
    };
    let library = toolkits::loaded_for(env, &linked);
    let absent = Failure::new(format!("the loader does not find {}", library.display()))
        .because(Cause::SharedLibraryNotFound);
    probe::ask(env, &Request::Mpi { library, start })?.ok_or(absent)
}

/// The name and the result of the `MPIX_Query_*_support` function for `vendor`, if the MPI has one.
pub(super) fn query(answer: &MpiAnswer, vendor: Vendor) -> Option<(&str, bool)> {
    let is_for_vendor = |call: &str| call.contains("cuda") == (vendor == Vendor::Nvidia);
    answer
        .queries
        .iter()
        .find(|(call, _)| is_for_vendor(call))
        .map(|(call, aware)| (&**call, *aware))
}

/// Whether the MPI is known to have been built without GPU support. Only Open MPI's headers say.
pub(super) fn lacks_support(mpi: &Mpi, vendor: Vendor) -> bool {
    mpi.kind == MpiKind::OpenMpi && !mpi.declares_gpu_support(vendor)
}

pub(super) fn is_switched_on(env: &Env, mpi: &Mpi, vendor: Vendor) -> bool {
    mpi.kind.gpu_switch(vendor).iter().all(|(name, _)| matches!(env.get(name), Some("1" | "true")))
}
