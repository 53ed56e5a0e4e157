//! How many ranks, on how many nodes, with how many GPUs.

use causes::{Cause, Failure, Result};

use super::{Facts, Workload, slurm::job::SlurmJob};
use crate::Setting;

pub(super) const USUAL_RANKS: u32 = 4;

/// The number of ranks when neither the user nor the job names one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum DefaultRanks {
    #[default]
    Four,
    /// Four, or fewer if there are fewer GPUs: NCCL needs a GPU for each rank.
    AtMostOnePerGpu,
    /// One for each GPU, and at least the two that a message takes.
    OnePerGpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JobSize {
    pub(crate) ranks: u32,
    pub(crate) nodes: u32,
    /// The GPUs to ask a scheduler for.
    pub(crate) gpus_per_node: u32,
}

impl JobSize {
    /// The most ranks that a node gets.
    pub(crate) fn ranks_per_node(&self) -> u32 {
        self.ranks.div_ceil(self.nodes)
    }

    /// Refuses `-n` and `-N` if no program could run with them.
    pub(crate) fn check_request(setting: &Setting) -> Result {
        let request = &setting.request;
        let nodes = request.nodes.unwrap_or(1);
        if let Some(ranks) = request.ranks.filter(|&ranks| ranks < nodes) {
            return Err(Failure::usage(format!("{ranks} rank(s) cannot fill {nodes} nodes"))
                .fix("raise -n, or lower -N"));
        }
        if nodes > 1 && setting.runs_here() && request.job.launcher_args.is_empty() {
            let what = format!("-N {nodes} needs other machines, and there is no scheduler to ask");
            return Err(Failure::unavailable(what)
                .fix("leave out -N")
                .fix("name them to mpirun: --launcher-arg=--host --launcher-arg=a:2,b:2"));
        }
        Ok(())
    }

    /// The size, and a note if the user might expect another.
    pub(crate) fn choose(
        setting: &Setting,
        workload: &Workload,
        facts: &Facts,
    ) -> Result<(Self, Option<String>)> {
        let site_gpus = setting.site.as_ref().and_then(|site| site.gpus_per_node);
        // OpenCL may run on a CPU, so it asks for GPUs only where the nodes have some.
        let needs_real_gpus = workload.vendor.is_some() || workload.demands_gpus;
        let nodes_have_gpus =
            site_gpus.map_or(needs_real_gpus || facts.partition_has_gpus, |gpus| gpus > 0);
        let asks_scheduler = !setting.runs_here() && setting.simulation.is_none();
        let wants_gpus = workload.gpus_per_rank > 0 && asks_scheduler && nodes_have_gpus;
        let mut job = SlurmJob::of(setting, facts);
        if let Some(job) = job.as_mut().filter(|_| setting.simulation.is_some()) {
            // The job's real GPUs set no limit on ranks that use simulated ones.
            job.gpus = None;
        }
        // A job's own GPUs count, and not those that the site's nodes have.
        let job_gpus = job.as_ref().and_then(|job| job.gpus).map(|gpus| gpus.on_every_node);
        let site_gpus = site_gpus.filter(|_| wants_gpus);
        if let (Some(nodes), Some(of_job)) =
            (setting.request.nodes, job.as_ref().and_then(|job| job.nodes))
            && nodes > of_job
            && workload.has_ranks
        {
            return Err(Failure::usage(format!(
                "-N {nodes} needs more nodes than this job's {of_job}"
            ))
            .because(Cause::ResourceRequestUnsatisfiable)
            .fix(format!("leave out -N, or start a larger job: salloc -N {nodes}")));
        }

        let (mut size, note) = if workload.has_ranks {
            let fit_on_node =
                site_gpus.map(|gpus| (job_gpus.unwrap_or(gpus) / workload.gpus_per_rank).max(1));
            Self::of_ranks(setting, workload, facts, job.as_ref(), fit_on_node)
        } else {
            (Self { ranks: 1, nodes: 1, gpus_per_node: 0 }, None)
        };
        if wants_gpus {
            let ranks_with_own = if workload.share_gpu { 1 } else { size.ranks_per_node() };
            size.gpus_per_node = ranks_with_own * workload.gpus_per_rank;
        }
        // Inside a job that has its GPUs, none are asked for, and ranks may share them.
        match site_gpus.filter(|_| job_gpus.is_none()) {
            Some(gpus) if size.gpus_per_node > gpus => Err(size.too_many_gpus(workload, gpus)),
            _ => Ok((size, note)),
        }
    }

    /// `fit_on_node` is the number of ranks for which a node has GPUs, if that is known.
    fn of_ranks(
        setting: &Setting,
        workload: &Workload,
        facts: &Facts,
        job: Option<&SlurmJob>,
        fit_on_node: Option<u32>,
    ) -> (Self, Option<String>) {
        let request = &setting.request;
        let nodes = request.nodes.or(job.and_then(|job| job.nodes)).or(facts.flux_nodes);
        // `srun --pty bash` makes a job of one task, which says nothing about the ranks wanted.
        let job_tasks =
            job.and_then(|job| job.tasks).filter(|&tasks| tasks > 1 && request.nodes.is_none());
        let filling_the_nodes =
            nodes.zip(fit_on_node).map(|(nodes, fit)| nodes.saturating_mul(fit));
        let (mut ranks, mut note) = match request.ranks.or(job_tasks).or(filling_the_nodes) {
            Some(ranks) => (ranks, None),
            None => {
                let job_gpus = job.and_then(|job| job.gpus).map(|gpus| gpus.total);
                let (ranks, note) = default_ranks(workload, job_gpus.unwrap_or(facts.visible_gpus));
                (ranks.next_multiple_of(nodes.unwrap_or(1)), note)
            }
        };
        if let Some(job) = job.filter(|_| request.ranks.is_none()) {
            let (most, reason) = most_ranks(job, workload, nodes.unwrap_or(1), job_tasks.is_some());
            let most = most.max(workload.min_ranks).max(1);
            if most < ranks {
                note = Some(format!("Ranks: {most} and not {ranks}, {reason}"));
                ranks = most;
            }
        }
        let enough_nodes =
            fit_on_node.filter(|_| !workload.share_gpu).map_or(1, |fit| ranks.div_ceil(fit));
        (Self { ranks, nodes: nodes.unwrap_or(enough_nodes).min(ranks), gpus_per_node: 0 }, note)
    }

    fn too_many_gpus(&self, workload: &Workload, site_gpus: u32) -> Failure {
        let wanted = self.gpus_per_node;
        let what =
            format!("this needs {wanted} GPUs on a node, and this site's nodes have {site_gpus}");
        let fix = match site_gpus / workload.gpus_per_rank {
            0 => format!("give each process {site_gpus} GPUs at most"),
            fit => format!("-N {}, or -n {}", self.ranks.div_ceil(fit), self.nodes * fit),
        };
        Failure::usage(what).because(Cause::ResourceRequestUnsatisfiable).fix(fix)
    }
}

/// The most ranks that `nodes` of the job's nodes have CPUs and GPUs for, and what limits them.
fn most_ranks(
    job: &SlurmJob,
    workload: &Workload,
    nodes: u32,
    uses_job_tasks: bool,
) -> (u32, &'static str) {
    let cpus = workload.cpus_per_task.unwrap_or(1);
    let needs_own_gpu = workload.default_ranks != DefaultRanks::Four && !workload.share_gpu;
    let by_gpus = job.gpus.filter(|_| needs_own_gpu).and_then(|gpus| {
        Some(gpus.on_every_node.checked_div(workload.gpus_per_rank)?.saturating_mul(nodes))
    });
    // The job's own tasks may lie unevenly on its nodes. Any other ranks are spread evenly.
    let by_cpus = if uses_job_tasks && by_gpus.is_none() {
        job.total_slots(nodes, cpus)
    } else {
        job.slots_on_every_node(nodes, cpus).map(|slots| slots.saturating_mul(nodes))
    };
    let (by_cpus, by_gpus) = (by_cpus.unwrap_or(u32::MAX), by_gpus.unwrap_or(u32::MAX));
    if by_gpus <= by_cpus {
        (by_gpus, "to fit this job's GPUs")
    } else {
        (by_cpus, "to fit this job's CPUs; with -n, more ranks share them")
    }
}

fn default_ranks(workload: &Workload, gpus: u32) -> (u32, Option<String>) {
    match workload.default_ranks {
        DefaultRanks::OnePerGpu => (gpus.max(2), None),
        DefaultRanks::AtMostOnePerGpu
            if !workload.share_gpu && (1..USUAL_RANKS).contains(&gpus) =>
        {
            (
                gpus,
                Some(format!("Ranks: {gpus}, one for each GPU here; -n 4 --share-gpu runs more")),
            )
        }
        DefaultRanks::AtMostOnePerGpu | DefaultRanks::Four => (USUAL_RANKS, None),
    }
}
