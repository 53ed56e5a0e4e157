//! The hosts of a PBS or LSF job, and how many ranks they have room for.

use std::fs;

use causes::{Cause, Failure, Result};
use machine::{BatchSystem, Location};

use super::{DefaultRanks, JobSize, Workload, size::USUAL_RANKS};
use crate::Setting;

/// The slots of each of a job's hosts, starting with the host that runs the job's shell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct JobHosts(Vec<u32>);

impl JobHosts {
    /// The hosts of the PBS or LSF job that this shell is in, if the ranks are to run on them.
    pub(super) fn of_this_job(setting: &Setting, cpus_per_task: Option<u32>) -> Option<Self> {
        match setting.location() {
            _ if setting.runs_here() => None,
            Location::Allocation(BatchSystem::Pbs) => {
                Self::from_node_file(&fs::read_to_string(setting.env.path("PBS_NODEFILE")?).ok()?)
            }
            Location::Allocation(BatchSystem::Lsf) => {
                Self::from_lsf(setting.env.get("LSB_MCPU_HOSTS")?, cpus_per_task.unwrap_or(1))
            }
            _ => None,
        }
    }

    /// PBS's node file names a host once for each of its `mpiprocs`.
    pub(super) fn from_node_file(text: &str) -> Option<Self> {
        Self::add_up(text.split_whitespace().map(|host| (host, 1)))
    }

    /// LSF's list is `hostA 4 hostB 2`. It counts CPUs, of which a rank may take several.
    pub(super) fn from_lsf(list: &str, cpus_per_task: u32) -> Option<Self> {
        let fields: Vec<&str> = list.split_whitespace().collect();
        let hosts = fields.chunks(2).map(|pair| Some((pair[0], pair.get(1)?.parse().ok()?)));
        let Self(cpus) = Self::add_up(hosts.collect::<Option<Vec<_>>>()?)?;
        Some(Self(cpus.iter().map(|cpus| (cpus / cpus_per_task).max(1)).collect()))
    }

    fn add_up<'a>(entries: impl IntoIterator<Item = (&'a str, u32)>) -> Option<Self> {
        let mut hosts: Vec<(&str, u32)> = Vec::new();
        for (name, slots) in entries {
            match hosts.iter_mut().rfind(|(host, _)| *host == name) {
                Some((_, total)) => *total = total.saturating_add(slots),
                None => hosts.push((name, slots)),
            }
        }
        (!hosts.is_empty()).then(|| Self(hosts.into_iter().map(|(_, slots)| slots).collect()))
    }

    pub(super) fn nodes(&self) -> u32 {
        self.0.len() as u32
    }

    /// The number of ranks that the job asked for. One slot on each host is what PBS gives a job
    /// that names no `mpiprocs`, and says nothing about the ranks wanted.
    pub(super) fn tasks(&self) -> Option<u32> {
        let slots = self.0.iter().copied().fold(0, u32::saturating_add);
        (slots > self.nodes()).then_some(slots)
    }

    /// Whether the ranks fill exactly these slots, which differ from host to host.
    pub(super) fn are_uneven_and_filled(&self, size: &JobSize) -> bool {
        let is_uneven = self.0.iter().any(|&slots| slots != self.0[0]);
        is_uneven && size.nodes == self.nodes() && Some(size.ranks) == self.tasks()
    }

    /// Whether a host would get more ranks than it has slots.
    pub(super) fn are_oversubscribed(&self, size: &JobSize) -> bool {
        let mut used = self.0.iter().take(size.nodes as usize);
        !self.are_uneven_and_filled(size) && used.any(|&slots| slots < size.ranks_per_node())
    }

    /// The size that fits these hosts, and a note if the user might expect another.
    pub(super) fn fitting_size(
        &self,
        setting: &Setting,
        workload: &Workload,
        gpus_here: u32,
    ) -> Result<(JobSize, Option<String>)> {
        let request = &setting.request;
        let size =
            |ranks: u32, nodes: u32| JobSize { ranks, nodes: nodes.min(ranks), gpus_per_node: 0 };
        if !workload.has_ranks {
            return Ok((size(1, 1), None));
        }
        let nodes = request.nodes.unwrap_or(self.nodes());
        if nodes > self.nodes() {
            let what = format!("-N {nodes} needs more nodes than this job's {}", self.nodes());
            return Err(Failure::usage(what)
                .because(Cause::ResourceRequestUnsatisfiable)
                .fix("leave out -N, or start a larger job"));
        }
        if let Some(ranks) = request.ranks {
            return Ok((size(ranks, nodes), None));
        }
        // The other nodes are taken to have as many GPUs as this one.
        let ranks_for = |gpus: u32| {
            gpus.checked_div(workload.gpus_per_rank)
                .filter(|&ranks| ranks > 0)
                .map(|ranks| ranks.saturating_mul(nodes))
        };
        let needs_own_gpu = workload.default_ranks != DefaultRanks::Four && !workload.share_gpu;
        let usual = if workload.default_ranks == DefaultRanks::OnePerGpu { 2 } else { USUAL_RANKS };
        let most =
            ranks_for(gpus_here).filter(|_| needs_own_gpu).map(|most| most.max(workload.min_ranks));
        let site_gpus = setting.site.as_ref().and_then(|site| site.gpus_per_node);
        let ranks = (self.tasks().filter(|_| request.nodes.is_none()))
            .or(most)
            .or(site_gpus.and_then(ranks_for))
            .unwrap_or(usual.next_multiple_of(nodes));
        Ok(match most.filter(|&most| most < ranks) {
            Some(most) => (
                size(most, nodes),
                Some(format!("Ranks: {most} and not {ranks}, to fit this job's GPUs")),
            ),
            None => (size(ranks, nodes), None),
        })
    }
}
