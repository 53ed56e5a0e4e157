//! How many ranks, on how many nodes, with how many GPUs.

use causes::{Cause, Failure, Result};

use super::{Facts, Workload};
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
        let needs_real_gpus =
            workload.vendor.is_some() || (workload.backend.is_none() && workload.gpus_are_named);
        let nodes_have_gpus =
            site_gpus.map_or(needs_real_gpus || facts.partition_has_gpus, |gpus| gpus > 0);
        let wants_gpus = workload.gpus_per_rank > 0 && !setting.runs_here() && nodes_have_gpus;
        let site_gpus = site_gpus.filter(|_| wants_gpus);

        let (mut size, note) = if workload.has_ranks {
            let fit_on_node = site_gpus.map(|gpus| (gpus / workload.gpus_per_rank).max(1));
            Self::of_ranks(setting, workload, facts, fit_on_node)
        } else {
            (Self { ranks: 1, nodes: 1, gpus_per_node: 0 }, None)
        };
        if wants_gpus {
            let ranks_with_own = if workload.share_gpu { 1 } else { size.ranks_per_node() };
            size.gpus_per_node = ranks_with_own * workload.gpus_per_rank;
        }
        match site_gpus {
            Some(gpus) if size.gpus_per_node > gpus => Err(size.too_many_gpus(workload, gpus)),
            _ => Ok((size, note)),
        }
    }

    /// `fit_on_node` is the number of ranks for which a node has GPUs, if that is known.
    fn of_ranks(
        setting: &Setting,
        workload: &Workload,
        facts: &Facts,
        fit_on_node: Option<u32>,
    ) -> (Self, Option<String>) {
        let request = &setting.request;
        let in_job = setting.in_allocation() && !setting.runs_here();
        let of_job =
            |name: &str| setting.env.get(name)?.parse::<u32>().ok().filter(|&n| n > 0 && in_job);
        let nodes = request.nodes.or(of_job("SLURM_JOB_NUM_NODES")).or(facts.flux_nodes);
        // `srun --pty bash` makes a job of one task, which says nothing about the ranks wanted.
        let job_tasks =
            of_job("SLURM_NTASKS").filter(|&tasks| tasks > 1 && request.nodes.is_none());
        let filling_the_nodes =
            nodes.zip(fit_on_node).map(|(nodes, fit)| nodes.saturating_mul(fit));
        let (ranks, note) = match request.ranks.or(job_tasks).or(filling_the_nodes) {
            Some(ranks) => (ranks, None),
            None => {
                let (ranks, note) = default_ranks(workload, facts.visible_gpus);
                (ranks.next_multiple_of(nodes.unwrap_or(1)), note)
            }
        };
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
