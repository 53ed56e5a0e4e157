use machine::WallTime;
use toolkits::MpiKind;

use super::{Shape, option, wants_whole_nodes};
use crate::{Setting, built::Built};

/// Outside a job, `srun` first asks for the nodes. Inside one, it has the job's nodes and GPUs.
pub(super) fn srun(setting: &Setting, built: &Built, shape: &Shape, in_job: bool) -> Vec<String> {
    let mut words = vec!["srun".to_owned()];
    let pmi = built
        .mpi
        .and_then(pmi)
        .map(|usual| if loads_pmix(setting, built) { "pmix" } else { usual });
    words.extend(option("mpi", pmi));
    words.extend(size(shape));
    if !in_job {
        words.extend(allocation(setting, shape));
    }
    // A shell from `srun --pty` is itself a step, and holds what the new one would wait for.
    if in_job && setting.env.get("SLURM_STEP_ID").is_some() {
        words.push("--overlap".into());
    }
    // Bound to one GPU, a rank cannot map its neighbour's memory, as GPU-aware MPI does. So we ask
    // for GPUs by the node, and lift a binding that the job came with. Only then: Slurm 22 answers
    // this flag by unsetting the visible-devices variables.
    let bindings = ["SLURM_GPUS_PER_TASK", "SLURM_TRES_PER_TASK", "SLURM_GPU_BIND"];
    if in_job && shape.maps_peer_gpus && bindings.iter().any(|name| setting.env.get(name).is_some())
    {
        words.push("--gpu-bind=none".into());
    }
    if shape.mpi {
        words.push("--kill-on-bad-exit".into());
    }
    words
}

pub(super) fn salloc(setting: &Setting, shape: &Shape) -> Vec<String> {
    [vec!["salloc".into()], size(shape), allocation(setting, shape)].concat()
}

/// The interface through which `srun` tells this MPI's ranks of each other.
pub(crate) fn pmi(mpi: MpiKind) -> Option<&'static str> {
    match mpi {
        MpiKind::OpenMpi => Some("pmix"),
        MpiKind::Mpich | MpiKind::Mvapich | MpiKind::IntelMpi => Some("pmi2"),
        // A Cray's Slurm has its own as the default.
        MpiKind::CrayMpich | MpiKind::Other => None,
    }
}

/// MPICH can be built for either interface, and then speaks only that one.
fn loads_pmix(setting: &Setting, built: &Built) -> bool {
    let report = linkage::Inspector::new(setting.env.clone()).inspect(&built.binary);
    report.is_ok_and(|report| {
        report.libraries().iter().any(|library| library.name().starts_with("libpmix."))
    })
}

pub(super) fn size(shape: &Shape) -> Vec<String> {
    let sizes = [
        ("nodes", shape.nodes),
        ("ntasks", shape.ranks),
        ("ntasks-per-node", shape.ranks_per_node()),
    ];
    sizes.map(|(name, number)| format!("--{name}={number}")).into()
}

pub(super) fn allocation(setting: &Setting, shape: &Shape) -> Vec<String> {
    let job = &setting.request.job;
    let options = [
        option("gpus-per-node", (shape.gpus_per_node > 0).then(|| shape.gpus_per_node.to_string())),
        wants_whole_nodes(setting).then(|| "--exclusive".into()),
        option("account", job.account.as_ref()),
        option("partition", job.partition.as_ref()),
        option("time", job.time.map(WallTime::for_slurm)),
        option("reservation", job.reservation.as_ref()),
    ];
    options.into_iter().flatten().chain(job.job_args.iter().cloned()).collect()
}
