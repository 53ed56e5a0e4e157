use machine::WallTime;
use toolkits::MpiKind;

use super::{Shape, option, wants_whole_nodes};
use crate::{Setting, built::Built};

/// Outside a job, `srun` first asks for the nodes. Inside one, it has the job's nodes and GPUs.
pub(super) fn srun(setting: &Setting, built: &Built, shape: &Shape, in_job: bool) -> Vec<String> {
    let mut words = vec!["srun".to_owned()];
    words.extend(option("mpi", built.mpi.and_then(pmi)));
    words.extend(size(shape));
    if !in_job {
        words.extend(allocation(setting, shape));
    }
    if shape.gpus_per_node > 0 {
        // Bound to one GPU, a rank cannot map its neighbour's memory, which GPU-aware MPI and NCCL
        // do. So all see the node's GPUs, and each takes its own by its local rank.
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
fn pmi(mpi: MpiKind) -> Option<&'static str> {
    match mpi {
        MpiKind::OpenMpi => Some("pmix"),
        MpiKind::Mpich | MpiKind::Mvapich | MpiKind::IntelMpi => Some("pmi2"),
        // A Cray's Slurm has its own as the default.
        MpiKind::CrayMpich | MpiKind::Other => None,
    }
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
