//! The arguments of `srun` and `salloc`.

pub(super) mod answers;
pub(super) mod job;
pub(super) mod pmi;
pub(super) mod step;
#[cfg(test)]
mod tests;

use machine::WallTime;

use self::{
    job::{GpuRequest, SlurmJob},
    pmi::Pmi,
    step::CpuShare,
};
use super::{Facts, JobSize, Workload, is_given, option, wants_whole_nodes};
use crate::{Setting, command_line::CommandLine};

/// Outside a job, `srun` first asks for the nodes. Inside one, it has the job's nodes and GPUs.
///
/// The environment variables that `srun` must not inherit are unset in `command`.
pub(super) fn srun(
    setting: &Setting,
    workload: &Workload,
    facts: &Facts,
    size: &JobSize,
    command: &mut CommandLine,
    notes: &mut Vec<String>,
) -> Vec<String> {
    let (env, job) = (&setting.env, SlurmJob::of(setting, facts));
    let mut argv = vec!["srun".to_owned()];
    match Pmi::choose(setting, workload, facts) {
        Pmi::Named(plugin) => argv.push(format!("--mpi={plugin}")),
        Pmi::Inherited { plugin, source } => {
            notes.push(format!("MPI plugin: {plugin}, from {source}"));
        }
        Pmi::NotOurs | Pmi::Missing(_) => {}
    }
    argv.extend(tasks(setting, size));
    let mut binds_gpus = binds_gpus(setting);
    if let Some(job) = &job {
        let share = CpuShare::of(job, workload, size, notes);
        let has_tasks_per_gpu = matches!(job.gpu_request, GpuRequest::TasksPerGpu(_))
            || is_job_arg(setting, "--ntasks-per-gpu");
        // srun refuses --ntasks-per-node in a job with --ntasks-per-gpu.
        if share.is_uneven || has_tasks_per_gpu {
            argv.retain(|argument| !argument.starts_with("--ntasks-per-node"));
        }
        argv.extend(option("cpus-per-task", share.cpus_per_task));
        if share.overcommits {
            argv.push("--overcommit".into());
        }
        binds_gpus |=
            matches!(job.gpu_request, GpuRequest::PerTask(_) | GpuRequest::TasksPerGpu(_));
        if !step::gpu_request_suits(job, workload, size) {
            argv.extend(option("gpus-per-node", step::drop_gpu_request(env, job, command)));
            binds_gpus = false;
            if workload.gpus_per_rank > 0 {
                let note = "GPUs: each rank sees all of its node's, as the job's own request for GPUs does not fit this launch";
                notes.push(note.into());
            }
        } else if has_tasks_per_gpu {
            // Slurm 24.11 copies --cpus-per-task to this variable, and then refuses it in such a job.
            command.unset_env.push("SLURM_TRES_PER_TASK");
        }
        // A shell from `srun --pty` is itself a job step, and holds the CPUs that a new step waits for.
        if env.get("SLURM_STEP_ID").is_some() {
            argv.push("--overlap".into());
        }
    } else {
        argv.extend(option("cpus-per-task", workload.cpus_per_task));
        argv.extend(allocation(setting, size));
    }
    step::drop_cpu_mask(env, command, notes);
    if step::withholds_env(env, notes) {
        argv.push("--export=ALL".into());
    }
    // The flag is given only where it is needed, because Slurm 22 answers it by unsetting the
    // visible-devices variables.
    if workload.gpu_aware && binds_gpus {
        argv.push("--gpu-bind=none".into());
        let note =
            "GPU binding: lifted, as GPU-aware MPI must see the GPUs of a node's other ranks";
        notes.push(note.into());
    }
    if workload.has_ranks {
        argv.push("--kill-on-bad-exit".into());
    }
    argv
}

/// Whether an inherited environment variable or a `--job-arg` binds each task to its own GPUs.
fn binds_gpus(setting: &Setting) -> bool {
    let get = |name| setting.env.get(name).unwrap_or_default();
    // Slurm 23.11 replaced SLURM_GPU_BIND with SLURM_TRES_BIND, which also binds other resources.
    let of_tres = get("SLURM_TRES_BIND").split('+').filter(|binding| binding.contains("gpu"));
    let mut bindings = of_tres.chain(setting.env.get("SLURM_GPU_BIND"));
    let names_gpus = |flag| {
        is_job_arg(setting, flag) && setting.request.job.job_args.concat().contains("gres/gpu")
    };
    bindings.any(|binding| !binding.ends_with("none"))
        || ["--gpus-per-task", "--ntasks-per-gpu", "--gpu-bind"]
            .iter()
            .any(|flag| is_job_arg(setting, flag))
        || ["--tres-per-task", "--tres-bind"].into_iter().any(names_gpus)
}

/// Whether the job that we ask for gets this `--job-arg`. A job that already runs got none.
fn is_job_arg(setting: &Setting, flag: &str) -> bool {
    setting.env.get("SLURM_JOB_ID").is_none() && is_given(&setting.request.job.job_args, flag)
}

pub(super) fn salloc(setting: &Setting, workload: &Workload, size: &JobSize) -> Vec<String> {
    let cpus = Vec::from_iter(option("cpus-per-task", workload.cpus_per_task));
    [vec!["salloc".into()], tasks(setting, size), cpus, allocation(setting, size)].concat()
}

pub(super) fn tasks(setting: &Setting, size: &JobSize) -> Vec<String> {
    let mut options = vec![format!("--nodes={}", size.nodes), format!("--ntasks={}", size.ranks)];
    // Slurm refuses the two together.
    if !is_job_arg(setting, "--ntasks-per-gpu")
        && !is_given(&setting.request.job.launcher_args, "--ntasks-per-gpu")
    {
        options.push(format!("--ntasks-per-node={}", size.ranks_per_node()));
    }
    options
}

pub(super) fn allocation(setting: &Setting, size: &JobSize) -> Vec<String> {
    let job = &setting.request.job;
    // With --ntasks-per-gpu, Slurm counts the GPUs itself, and would add tasks to fill any more.
    let names_gpus = size.gpus_per_node > 0 && !is_job_arg(setting, "--ntasks-per-gpu");
    let options = [
        option("gpus-per-node", names_gpus.then_some(size.gpus_per_node)),
        wants_whole_nodes(setting).then(|| "--exclusive".into()),
        option("account", job.account.as_ref()),
        option("partition", job.partition.as_ref()),
        option("time", job.time.map(WallTime::for_slurm)),
        option("reservation", job.reservation.as_ref()),
    ];
    options.into_iter().flatten().chain(job.job_args.iter().cloned()).collect()
}
