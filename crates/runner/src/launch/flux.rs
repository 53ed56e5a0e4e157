//! The arguments of `flux run` and `flux batch`.

use causes::{Failure, Result};
use machine::WallTime;
use toolkits::MpiKind;

use super::{JobSize, Workload, option, wants_whole_nodes};
use crate::Setting;

/// Makes `flux run` print the job's id, by which we cancel it, and its events, such as its start.
pub(super) const EVENTS: &str = "-vv";

/// Sizes the job by nodes and tasks per node. With `-n`, some sites give the whole job one GPU,
/// and Flux refuses a mix of the two ways. That rules out `--cores-per-task` too: the job gets
/// whole nodes, whose cores Flux divides among the tasks.
pub(super) fn run(
    setting: &Setting,
    workload: &Workload,
    size: &JobSize,
    in_job: bool,
) -> Result<Vec<String>> {
    let JobSize { ranks, nodes, gpus_per_node } = *size;
    if ranks % nodes != 0 {
        let what = format!("{ranks} ranks do not divide evenly over {nodes} nodes, as Flux needs");
        return Err(Failure::usage(what).fix(format!("-n {}", ranks.next_multiple_of(nodes))));
    }
    let mut argv: Vec<String> = ["flux", "run", EVENTS].map(String::from).into();
    argv.extend([
        format!("--nodes={nodes}"),
        format!("--tasks-per-node={}", size.ranks_per_node()),
    ]);
    argv.extend(option("gpus-per-node", Some(gpus_per_node).filter(|&gpus| gpus > 0)));
    if wants_whole_nodes(setting) {
        argv.push("--exclusive".into());
    }
    // Open MPI 5 dropped the simple PMI that Flux offers by default.
    let is_before_5 = workload.mpi_version.as_ref().is_some_and(|version| version.as_str() < "5");
    if workload.mpi == Some(MpiKind::OpenMpi) && !is_before_5 {
        argv.push("--setopt=pmi=pmix".into());
    }
    if !in_job {
        argv.extend(allocation(setting)?);
    }
    Ok(argv)
}

pub(super) fn allocation(setting: &Setting) -> Result<Vec<String>> {
    let job = &setting.request.job;
    if job.reservation.is_some() {
        return Err(Failure::usage("Flux has no reservations")
            .fix("leave it out; if the class has its own queue, name that with --partition"));
    }
    let options = [
        option("bank", job.account.as_ref()),
        option("queue", job.partition.as_ref()),
        option("time-limit", job.time.map(WallTime::for_flux)),
    ];
    Ok(options.into_iter().flatten().chain(job.job_args.iter().cloned()).collect())
}
