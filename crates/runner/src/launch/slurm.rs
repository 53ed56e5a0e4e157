//! The arguments of `srun` and `salloc`.

use machine::WallTime;
use toolkits::MpiKind;

use super::{Facts, JobSize, Workload, option, wants_whole_nodes};
use crate::Setting;

/// Outside a job, `srun` first asks for the nodes. Inside one, it has the job's nodes and GPUs.
pub(super) fn srun(
    setting: &Setting,
    workload: &Workload,
    facts: &Facts,
    size: &JobSize,
) -> Vec<String> {
    let in_job = setting.in_allocation();
    let plugin = workload.mpi.and_then(pmi_plugin);
    let mut argv = vec!["srun".to_owned()];
    argv.extend(option(
        "mpi",
        plugin.map(|usual| if facts.mpi_loads_pmix { "pmix" } else { usual }),
    ));
    argv.extend(tasks(size));
    // Slurm 22.05's srun does not inherit this from its job.
    argv.extend(option("cpus-per-task", workload.cpus_per_task));
    if !in_job {
        argv.extend(allocation(setting, size));
    }
    // A shell from `srun --pty` is itself a job step, and holds the CPUs that a new step waits for.
    if in_job && setting.env.get("SLURM_STEP_ID").is_some() {
        argv.push("--overlap".into());
    }
    // A rank that is bound to one GPU cannot map its neighbour's memory, as GPU-aware MPI does. So
    // we ask for GPUs by the node, and lift any binding that the job came with. The flag is given
    // only then, because Slurm 22 answers it by unsetting the visible-devices variables.
    let bindings = ["SLURM_GPUS_PER_TASK", "SLURM_TRES_PER_TASK", "SLURM_GPU_BIND"];
    if in_job && workload.gpu_aware && bindings.iter().any(|name| setting.env.get(name).is_some()) {
        argv.push("--gpu-bind=none".into());
    }
    if workload.has_ranks {
        argv.push("--kill-on-bad-exit".into());
    }
    argv
}

pub(super) fn salloc(setting: &Setting, workload: &Workload, size: &JobSize) -> Vec<String> {
    let cpus = Vec::from_iter(option("cpus-per-task", workload.cpus_per_task));
    [vec!["salloc".into()], tasks(size), cpus, allocation(setting, size)].concat()
}

/// The interface through which `srun` tells this MPI's ranks of each other.
pub(crate) fn pmi_plugin(mpi: MpiKind) -> Option<&'static str> {
    match mpi {
        MpiKind::OpenMpi => Some("pmix"),
        MpiKind::Mpich | MpiKind::Mvapich | MpiKind::IntelMpi => Some("pmi2"),
        // A Cray's Slurm has Cray's own plugin as its default.
        MpiKind::CrayMpich | MpiKind::Other => None,
    }
}

pub(super) fn tasks(size: &JobSize) -> Vec<String> {
    let counts =
        [("nodes", size.nodes), ("ntasks", size.ranks), ("ntasks-per-node", size.ranks_per_node())];
    counts.map(|(name, count)| format!("--{name}={count}")).into()
}

pub(super) fn allocation(setting: &Setting, size: &JobSize) -> Vec<String> {
    let job = &setting.request.job;
    let options = [
        option("gpus-per-node", Some(size.gpus_per_node).filter(|&gpus| gpus > 0)),
        wants_whole_nodes(setting).then(|| "--exclusive".into()),
        option("account", job.account.as_ref()),
        option("partition", job.partition.as_ref()),
        option("time", job.time.map(WallTime::for_slurm)),
        option("reservation", job.reservation.as_ref()),
    ];
    options.into_iter().flatten().chain(job.job_args.iter().cloned()).collect()
}
