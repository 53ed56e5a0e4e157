//! The CPUs and GPUs of the Slurm job that we are in.
//!
//! Most come from the job's environment variables. Those say little about GPUs (nothing at all
//! after `salloc --gres=gpu:1`), so `scontrol` is believed first.

use machine::{BatchSystem, Location};
use toolkits::Env;

use crate::Setting;
use crate::launch::Facts;

/// More nodes than any cluster has. It bounds what a garbled environment variable can allocate.
const MAX_NODES: usize = 1 << 20;

/// What is unknown is `None` or empty, and then limits nothing.
#[derive(Debug)]
pub(crate) struct SlurmJob {
    pub(crate) nodes: Option<u32>,
    pub(crate) tasks: Option<u32>,
    pub(crate) cpus_per_task: Option<u32>,
    /// The CPUs on each node, in order.
    cpus: Vec<u32>,
    pub(crate) gpus: Option<JobGpus>,
    pub(crate) gpu_request: GpuRequest,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JobGpus {
    pub(crate) total: u32,
    /// The number on the node that has fewest.
    pub(crate) on_every_node: u32,
}

/// How the job asked for its GPUs. Each job step inherits that request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GpuRequest {
    /// `--gpus-per-node` or `--gres`, or no GPUs.
    PerNode,
    /// `--gpus`.
    PerJob,
    /// `--gpus-per-task`.
    PerTask(u32),
    /// `--ntasks-per-gpu`.
    TasksPerGpu(u32),
}

impl SlurmJob {
    /// The job, if the ranks will start inside one.
    pub(crate) fn of(setting: &Setting, facts: &Facts) -> Option<Self> {
        if setting.location() != Location::Allocation(BatchSystem::Slurm) || setting.runs_here() {
            return None;
        }
        let (env, record) = (&setting.env, facts.slurm.job_record.as_deref().unwrap_or_default());
        let number = |name: &str| count(env.get(name)?);
        let field = |name| fields(record, name).next();

        let tasks_per_gpu = number("SLURM_NTASKS_PER_GPU").or(number("SLURM_NTASKS_PER_TRES"));
        let gpus_per_task = number("SLURM_GPUS_PER_TASK")
            .or(env.get("SLURM_TRES_PER_TASK").or(field("TresPerTask")).and_then(gpu_count));
        let gpus_per_job = number("SLURM_GPUS").or(field("TresPerJob").and_then(gpu_count));
        let gpu_request = match (tasks_per_gpu, gpus_per_task, gpus_per_job) {
            (Some(tasks), ..) => GpuRequest::TasksPerGpu(tasks),
            (_, Some(gpus), _) => GpuRequest::PerTask(gpus),
            (.., Some(_)) => GpuRequest::PerJob,
            _ => GpuRequest::PerNode,
        };

        let (nodes, tasks) = (number("SLURM_JOB_NUM_NODES"), number("SLURM_NTASKS"));
        let of_all_tasks = gpus_per_task.zip(tasks).map(|(gpus, tasks)| gpus.saturating_mul(tasks));
        let gpus = JobGpus::from_record(record)
            .or_else(|| JobGpus::from_env(env, nodes.unwrap_or(1), gpus_per_job.or(of_all_tasks)));
        let of_all_gpus =
            tasks_per_gpu.zip(gpus).map(|(tasks, gpus)| tasks.saturating_mul(gpus.total));
        Some(Self {
            nodes,
            tasks: of_all_gpus.or(tasks),
            cpus_per_task: number("SRUN_CPUS_PER_TASK").or(number("SLURM_CPUS_PER_TASK")),
            cpus: env.get("SLURM_JOB_CPUS_PER_NODE").and_then(expand_counts).unwrap_or_default(),
            gpus,
            gpu_request,
        })
    }

    /// How many tasks of `cpus_per_task` CPUs fit on each of the first `nodes` nodes.
    fn slots(&self, nodes: u32, cpus_per_task: u32) -> impl Iterator<Item = u32> {
        self.cpus.iter().take(nodes as usize).map(move |cpus| cpus / cpus_per_task.max(1))
    }

    /// How many tasks fit on those nodes in all.
    pub(crate) fn total_slots(&self, nodes: u32, cpus_per_task: u32) -> Option<u32> {
        self.slots(nodes, cpus_per_task).reduce(u32::saturating_add)
    }

    /// How many tasks fit on the smallest of those nodes.
    pub(crate) fn slots_on_every_node(&self, nodes: u32, cpus_per_task: u32) -> Option<u32> {
        self.slots(nodes, cpus_per_task).min()
    }
}

impl JobGpus {
    /// `scontrol --details show job` has a `GRES=` for each group of nodes that are alike.
    fn from_record(record: &str) -> Option<Self> {
        let total = fields(record, "JOB_GRES").find_map(gpu_count)?;
        let on_nodes = fields(record, "GRES").map(|gres| gpu_count(gres).unwrap_or(0));
        Some(Self { total, on_every_node: on_nodes.min().filter(|&gpus| gpus > 0)? })
    }

    /// Assumes that the nodes are alike.
    fn from_env(env: &Env, nodes: u32, total: Option<u32>) -> Option<Self> {
        let on_every_node = (env.get("SLURM_GPUS_PER_NODE").and_then(count))
            .or(total.map(|total| (total / nodes).max(1)))
            .or(env.get("SLURM_GPUS_ON_NODE").and_then(count))?;
        Some(Self { total: total.unwrap_or(on_every_node.saturating_mul(nodes)), on_every_node })
    }
}

/// The values of each `NAME=value` in `scontrol`'s output.
fn fields<'a>(record: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    record.split_whitespace().filter_map(move |field| field.strip_prefix(name)?.strip_prefix('='))
}

/// The number that ends `4`, `a100:4` or `gres/gpu=4`, unless it is zero.
fn count(text: &str) -> Option<u32> {
    text.rsplit([':', '=']).next()?.parse().ok().filter(|&count| count > 0)
}

/// The GPUs in a list such as `cpu=2,gres/gpu=1`, `gres:gpu:1` or `gpu:a100:2(IDX:0,3),nic:1`.
fn gpu_count(list: &str) -> Option<u32> {
    let of_item = |item: &str| {
        let item = item.replace("(CNT", "");
        let item = item.split(['(', ')']).next()?;
        item.split([':', '/', '=']).any(|part| part == "gpu").then(|| count(item))?
    };
    list.split(',').filter_map(of_item).reduce(u32::saturating_add)
}

/// Slurm writes 8, 8, 8, 4 as `8(x3),4`.
fn expand_counts(text: &str) -> Option<Vec<u32>> {
    let mut counts = Vec::new();
    for group in text.split(',') {
        let (value, repeats) = group.trim_end_matches(')').split_once("(x").unwrap_or((group, "1"));
        let length = counts.len().saturating_add(repeats.parse().ok()?);
        counts.resize(length.min(MAX_NODES), value.parse().ok()?);
    }
    Some(counts)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn gpus_are_counted_in_each_of_slurm_s_spellings() {
        for (list, gpus) in [
            ("cpu=2,gres/gpu=1", Some(1)),
            ("gres:gpu:3", Some(3)),
            ("gpu:a100:2(IDX:0,3),gpu:v100:1(IDX:4),nic:1", Some(3)),
            ("gpu(CNT:2)", Some(2)),
            ("cpu=4", None),
            ("gres/gpumem=16", None),
            ("(null)", None),
        ] {
            assert_eq!(gpu_count(list), gpus, "{list}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn compressed_counts_expand_and_garbage_is_survived(
            groups in prop::collection::vec((1..300_u32, 1..5_usize), 1..5),
            garbage in "[0-9x(),:=gpu]{0,30}",
        ) {
            let written = groups.iter().map(|&(cpus, repeats)| match repeats {
                1 => cpus.to_string(),
                _ => format!("{cpus}(x{repeats})"),
            });
            let counts = groups.iter().flat_map(|&(cpus, repeats)| vec![cpus; repeats]).collect();
            prop_assert_eq!(expand_counts(&written.collect::<Vec<_>>().join(",")), Some(counts));
            prop_assert!(expand_counts(&garbage).is_none_or(|counts| counts.len() <= MAX_NODES));
            prop_assert_ne!(gpu_count(&garbage), Some(0));
        }
    }
}
