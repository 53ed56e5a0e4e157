//! Starts ranks on the hosts of a PBS or LSF job. Neither scheduler has an MPI launcher of its own.

use causes::Result;
use machine::BatchSystem;
use toolkits::MpiKind;

use super::{Facts, JobSize, Workload, mpirun, pbs};
use crate::{Setting, command_line::CommandLine};

/// The environment variable that names the job's host file.
pub(super) fn host_file_variable(scheduler: BatchSystem) -> &'static str {
    if scheduler == BatchSystem::Pbs { "PBS_NODEFILE" } else { "LSB_DJOB_HOSTFILE" }
}

/// PALS or the MPI's own launcher, with its arguments. One process needs neither, as the job's shell
/// is already on a compute node.
pub(super) fn launcher(
    setting: &Setting,
    scheduler: BatchSystem,
    workload: &Workload,
    facts: &Facts,
    size: &JobSize,
    program: &mut CommandLine,
) -> Result<Vec<String>> {
    // PBS sets this in every job, over the user's own.
    if scheduler == BatchSystem::Pbs {
        let of_flag = workload.cpus_per_task.map(|cpus| cpus.to_string());
        if let Some(count) = pbs::users_thread_count(setting).map(String::from).or(of_flag) {
            program.set_env("OMP_NUM_THREADS", count);
        }
    }
    if !workload.has_ranks {
        return Ok(Vec::new());
    }
    let has_no_mpirun = facts.mpirun.is_none() && workload.mpi != Some(MpiKind::OpenMpi);
    let uses_pals = workload.mpi == Some(MpiKind::CrayMpich) || (has_no_mpirun && facts.has_pals);
    let launcher = if scheduler == BatchSystem::Pbs && uses_pals {
        pbs::pals(size, workload.cpus_per_task)
    } else {
        // `placement` says how the ranks lie on the hosts, so `mpirun` is told of no others.
        let mpirun =
            mpirun::mpirun(setting, workload, facts, &JobSize { nodes: 1, ..*size }, program)?;
        [mpirun, placement(setting, scheduler, workload, facts, size, program)].concat()
    };
    mpirun::hide_arguments(program);
    Ok([launcher, setting.request.job.launcher_args.clone()].concat())
}

fn placement(
    setting: &Setting,
    scheduler: BatchSystem,
    workload: &Workload,
    facts: &Facts,
    size: &JobSize,
    program: &CommandLine,
) -> Vec<String> {
    // A job that has yet to be submitted has no hosts, and will get those that `size` asks for.
    let hosts = facts.job_hosts.as_ref();
    let follows_slots = workload.cpus_per_task.unwrap_or(1) == 1
        && hosts.is_some_and(|hosts| hosts.are_uneven_and_filled(size));
    let has_several_hosts = hosts.map_or(size.nodes, |hosts| hosts.nodes()) > 1;
    let per_node = (has_several_hosts && !follows_slots).then(|| size.ranks_per_node());
    if workload.mpi != Some(MpiKind::OpenMpi) {
        // Hydra reads the hosts from either scheduler, and passes on all environment variables.
        return per_node.map_or(Vec::new(), |ranks| vec!["-ppn".into(), ranks.to_string()]);
    }

    let mut argv = Vec::new();
    if let Some(ranks) = per_node {
        argv.extend(["--map-by".into(), format!("ppr:{ranks}:node")]);
    }
    if size.nodes > 1 {
        // Open MPI finds the hosts itself only if it was built with the scheduler's library.
        let name = host_file_variable(scheduler);
        let file = hosts.and(setting.env.get(name)).map_or(format!("${name}"), String::from);
        argv.extend(["--hostfile".into(), file]);
        let of_site = setting.site.iter().flat_map(|site| &site.variables);
        let mut names: Vec<&str> =
            of_site.chain(&program.env).map(|(name, _)| name.as_str()).collect();
        // Without that library it reaches the other hosts by ssh, which would lose these two.
        let library_path = setting.env.get("LD_LIBRARY_PATH").map(|_| "LD_LIBRARY_PATH");
        let thread_count = (scheduler == BatchSystem::Pbs).then_some("OMP_NUM_THREADS");
        for name in [library_path, thread_count].into_iter().flatten() {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        argv.extend(names.into_iter().flat_map(|name| ["-x".into(), name.into()]));
    }
    // A site's own chunk may name no mpiprocs, and then has one slot.
    let has_site_chunk = scheduler == BatchSystem::Pbs && pbs::site_chunk(setting).is_some();
    if hosts.map_or(has_site_chunk, |hosts| hosts.are_oversubscribed(size)) {
        argv.push("--oversubscribe".into());
    }
    argv
}
