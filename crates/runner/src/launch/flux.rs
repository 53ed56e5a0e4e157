use causes::{Failure, Result};
use machine::WallTime;
use toolkits::MpiKind;

use super::{Shape, option, wants_whole_nodes};
use crate::{Setting, built::Built};

/// Sizes the job by nodes and tasks per node. With `-n`, some sites give the whole job one GPU,
/// and Flux refuses a mix of the two ways.
pub(super) fn run(
    setting: &Setting,
    built: &Built,
    shape: &Shape,
    in_job: bool,
) -> Result<Vec<String>> {
    let Shape { ranks, nodes, .. } = *shape;
    if ranks % nodes != 0 {
        let what = format!("{ranks} ranks do not divide evenly over {nodes} nodes, as Flux needs");
        return Err(Failure::usage(what).fix(format!("-n {}", ranks.next_multiple_of(nodes))));
    }
    // -vv reports the job's id and its events: the way to cancel it, and to see it leave the queue.
    let mut words: Vec<String> = ["flux", "run", "-vv"].map(String::from).into();
    words.extend([
        format!("--nodes={nodes}"),
        format!("--tasks-per-node={}", shape.ranks_per_node()),
    ]);
    words.extend(option(
        "gpus-per-node",
        (shape.gpus_per_node > 0).then(|| shape.gpus_per_node.to_string()),
    ));
    if wants_whole_nodes(setting) {
        words.push("--exclusive".into());
    }
    // Open MPI 5 dropped the simple PMI that Flux offers by default.
    let before_5 = built.mpi_version.as_ref().is_some_and(|version| version.as_str() < "5");
    if built.mpi == Some(MpiKind::OpenMpi) && !before_5 {
        words.push("--setopt=pmi=pmix".into());
    }
    if !in_job {
        words.extend(allocation(setting)?);
    }
    Ok(words)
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
