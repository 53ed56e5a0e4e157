//! Fits a job step to the job that it starts in.
//!
//! `srun` reads most of its options from `SLURM_*` environment variables too. Those describe the
//! whole job, or the step that this shell is, and may not suit the step that we start.

use toolkits::{Env, MpiKind};

use crate::launch::{
    Facts, JobSize, Workload,
    slurm::job::{GpuRequest, SlurmJob},
};
use crate::{Setting, command_line::CommandLine, quote};

/// The environment variables through which a step inherits the job's request for GPUs.
const GPU_REQUEST_ENV: [&str; 8] = [
    "SLURM_GPUS",
    "SLURM_GPUS_PER_TASK",
    "SLURM_NTASKS_PER_GPU",
    "SLURM_NTASKS_PER_TRES",
    "SLURM_CPUS_PER_GPU",
    "SLURM_TRES_PER_TASK",
    "SLURM_TRES_BIND",
    "SLURM_GPU_BIND",
];

/// How a step's tasks get the job's CPUs.
#[derive(Debug, Default)]
pub(crate) struct CpuShare {
    pub(crate) cpus_per_task: Option<u32>,
    /// Whether the step needs more CPUs than the job has.
    pub(crate) overcommits: bool,
    /// Whether a node has too few CPUs for an equal share of the ranks.
    pub(crate) is_uneven: bool,
}

impl CpuShare {
    pub(crate) fn of(
        job: &SlurmJob,
        workload: &Workload,
        size: &JobSize,
        notes: &mut Vec<String>,
    ) -> Self {
        let fits = |cpus| job.total_slots(size.nodes, cpus).is_none_or(|slots| slots >= size.ranks);
        // Slurm 22.05's srun ignores the job's --cpus-per-task, and later ones inherit it even if
        // this step has more tasks. So we always name a number.
        let cpus_per_task = workload.cpus_per_task.or_else(|| {
            let of_job = job.cpus_per_task?;
            let available = job.total_slots(size.nodes, 1).map_or(of_job, |cpus| cpus / size.ranks);
            let cpus = (1..=of_job.min(available)).rev().find(|&cpus| fits(cpus)).unwrap_or(1);
            if cpus < of_job {
                notes.push(format!(
                    "CPUs per task: {cpus}, as the job has too few to give each rank {of_job}"
                ));
            }
            Some(cpus)
        });
        let cpus = cpus_per_task.unwrap_or(1);
        let overcommits = !fits(cpus);
        if overcommits {
            let needed = size.ranks.saturating_mul(cpus);
            let available = job.total_slots(size.nodes, 1).unwrap_or_default();
            notes.push(format!(
                "CPUs: the ranks need {needed} and share the job's {available}, so timings will be poor"
            ));
        }
        let smallest = job.slots_on_every_node(size.nodes, cpus);
        let is_uneven = !overcommits && smallest.is_some_and(|slots| slots < size.ranks_per_node());
        if is_uneven {
            notes.push("Ranks per node: uneven, as the job's CPUs are".into());
        }
        Self { cpus_per_task, overcommits, is_uneven }
    }
}

/// Whether a step of this size can inherit the job's request for GPUs.
pub(crate) fn gpu_request_suits(job: &SlurmJob, workload: &Workload, size: &JobSize) -> bool {
    let has_all_nodes = job.nodes.is_none_or(|nodes| nodes == size.nodes);
    match job.gpu_request {
        GpuRequest::PerNode => true,
        GpuRequest::PerJob => has_all_nodes,
        GpuRequest::PerTask(per_task) => {
            let on_node = job.gpus.map_or(u32::MAX, |gpus| gpus.on_every_node);
            let is_whole_job = has_all_nodes && job.tasks == Some(size.ranks);
            workload.gpus_per_rank <= per_task
                && (is_whole_job || size.ranks_per_node() <= on_node / per_task)
        }
        // srun would start that many tasks for each GPU, whatever --ntasks says.
        GpuRequest::TasksPerGpu(_) => {
            has_all_nodes && job.tasks == Some(size.ranks) && workload.gpus_per_rank <= 1
        }
    }
}

/// Keeps the job's request for GPUs from `command`. Returns the GPUs per node to ask for instead.
pub(crate) fn drop_gpu_request(
    env: &Env,
    job: &SlurmJob,
    command: &mut CommandLine,
) -> Option<u32> {
    let inherited = GPU_REQUEST_ENV.into_iter().filter(|name| env.raw(name).is_some());
    command.unset_env.extend(inherited);
    job.gpus.map(|gpus| gpus.on_every_node)
}

/// Whether `SLURM_CPU_BIND` holds the mask that Slurm gave this shell, and not a user's choice.
fn has_shell_s_cpu_mask(env: &Env) -> bool {
    env.get("SLURM_CPU_BIND").is_some_and(|binding| binding.contains("mask_cpu"))
        && env.get("SLURM_CPU_BIND_LIST").or(env.get("SLURM_STEP_ID")).is_some()
}

/// A shell's mask would put every rank on the shell's CPUs, which the job may lack on another node.
pub(crate) fn drop_cpu_mask(env: &Env, command: &mut CommandLine, notes: &mut Vec<String>) {
    if has_shell_s_cpu_mask(env) {
        command.unset_env.push("SLURM_CPU_BIND");
        notes
            .push("CPU binding: SLURM_CPU_BIND is left out, as it is this shell's own mask".into());
    }
}

/// Whether `srun` would keep our environment variables from the ranks, as after
/// `sbatch --export=NONE`.
pub(crate) fn withholds_env(env: &Env, notes: &mut Vec<String>) -> bool {
    let export = env.get("SRUN_EXPORT_ENV").or(env.get("SLURM_EXPORT_ENV")).unwrap_or("ALL");
    let withholds = !export.split(',').any(|item| item.eq_ignore_ascii_case("ALL"));
    if withholds {
        notes.push(format!(
            "Environment: all of it goes to the ranks, although the job has --export={export}"
        ));
    }
    withholds
}

/// Under Slurm, `mpirun` starts its daemons with an `srun` of its own, which only environment
/// variables can steer. Sets those, and returns further arguments for `mpirun`.
pub(crate) fn prepare_mpirun(
    setting: &Setting,
    workload: &Workload,
    facts: &Facts,
    size: &JobSize,
    command: &mut CommandLine,
    notes: &mut Vec<String>,
) -> Vec<String> {
    let (env, Some(job)) = (&setting.env, &SlurmJob::of(setting, facts)) else { return Vec::new() };
    drop_cpu_mask(env, command, notes);
    if withholds_env(env, notes) {
        command.set_env("SRUN_EXPORT_ENV", "ALL");
    }
    if env.get("SLURM_STEP_ID").is_some() {
        command.set_env("SLURM_OVERLAP", "1");
    }
    // A node's one daemon is a task to Slurm, and must get the GPUs of all its ranks.
    if job.gpu_request != GpuRequest::PerNode
        && let Some(gpus) = drop_gpu_request(env, job, command)
    {
        command.set_env("SLURM_GPUS_PER_NODE", gpus.to_string());
    }
    // Open MPI allows a node as many ranks as the job has tasks there.
    let share = CpuShare::of(job, workload, size, notes);
    let tasks_per_node = job.tasks.map(|tasks| tasks / job.nodes.unwrap_or(1));
    let lacks_tasks = tasks_per_node.is_some_and(|tasks| tasks < size.ranks_per_node());
    if workload.mpi == Some(MpiKind::OpenMpi)
        && (lacks_tasks || share.overcommits || share.is_uneven)
    {
        return vec!["--oversubscribe".into()];
    }
    Vec::new()
}

/// Makes `setting` that of a batch script, which has nothing of the job that this shell is in.
/// Returns the lines that make the script's `srun` independent of how the script is submitted.
pub(crate) fn enter_batch_script(setting: &mut Setting) -> Vec<String> {
    let mut lines = vec![
        "# The ranks get this script's environment variables, even after sbatch --export=NONE."
            .into(),
        "export SLURM_EXPORT_ENV=ALL".into(),
        "# Some versions of srun do not inherit the job's --cpus-per-task.".into(),
        "export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1}".into(),
    ];
    let env = &setting.env;
    if has_shell_s_cpu_mask(env) {
        lines.push("# A job that is submitted from inside another inherits its CPU mask.".into());
        lines.push("unset SLURM_CPU_BIND".into());
    }
    let mut kept = vec!["SLURM_CONF", "SLURM_CONF_SERVER"];
    // Inside a job step, it is srun that has set this variable.
    if let Some(plugin) = env.get("SLURM_MPI_TYPE")
        && env.get("SLURM_STEP_ID").is_none()
        && !setting.plans_for_other_machine
    {
        kept.push("SLURM_MPI_TYPE");
        lines.push(format!("export SLURM_MPI_TYPE={}", quote(plugin)));
    }
    let is_of_job = |name: &str| {
        (name.starts_with("SLURM_") || name.starts_with("SRUN_")) && !kept.contains(&name)
    };
    setting.env = env.iter().filter(|(name, _)| !name.to_str().is_some_and(is_of_job)).collect();
    lines
}
