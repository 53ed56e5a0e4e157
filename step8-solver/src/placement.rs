//! Which device each rank uses, which ranks share one, and whether the mesh fits on it.

use std::collections::BTreeSet;

use causes::{Cause, Failure, Result};
use gpu::{Device, DeviceId, DeviceKind};
use mpi::traits::Communicator as _;
use ranks::World;

use crate::{mesh::Mesh, slab};

pub(crate) struct Placement {
    pub(crate) device: Device,
    rank: usize,
    /// For each rank of the job, its host and device. Equal texts mean the same device.
    of_rank: Vec<String>,
}

impl Placement {
    /// Gives the ranks of a node its devices in turn, as step 5 does. It is a collective.
    pub(crate) fn choose(world: &World, wanted: &[DeviceId]) -> Result<Self> {
        let visible = ranks::together(world, gpu::select(wanted))?;
        let mine = &visible[ranks::node(world).rank() as usize % visible.len()];
        let of_rank = ranks::gather_text(world, &format!("{} {}", ranks::host(), mine.identity()));
        Ok(Self { device: Device::open(mine)?, rank: world.rank() as usize, of_rank })
    }

    /// How many devices the first `ranks` ranks have between them.
    pub(crate) fn devices(&self, ranks: usize) -> usize {
        self.of_rank[..ranks].iter().collect::<BTreeSet<_>>().len()
    }

    /// Such as "2 ranks share CUDA GPU 0 (NVIDIA H200)".
    pub(crate) fn describe(&self) -> String {
        let (ranks, device) = (self.of_rank.len(), self.device.info());
        match self.devices(ranks) {
            1 if ranks == 1 => format!("1 rank on {device}"),
            1 => format!("{ranks} ranks share {device}"),
            devices if devices < ranks => {
                format!("{ranks} ranks share {devices} devices, such as {device}")
            }
            _ => format!("{ranks} ranks have a device each, such as {device}"),
        }
    }

    /// Those of the first `ranks` ranks that use this rank's device.
    fn sharers(&self, ranks: usize) -> impl Iterator<Item = usize> {
        (0..ranks).filter(|&other| self.of_rank[other] == self.of_rank[self.rank])
    }

    /// Fails if another rank uses this rank's GPU. A CPU that stands in for GPUs may be shared.
    pub(crate) fn require_own_gpu(&self) -> Result {
        let (ranks, device) = (self.of_rank.len(), self.device.info());
        let sharers: Vec<usize> = self.sharers(ranks).collect();
        if sharers.len() == 1 || device.kind == DeviceKind::Cpu {
            return Ok(());
        }
        Err(Failure::unavailable(format!("ranks {sharers:?} all chose {device}"))
            .because(Cause::NcclDuplicateGpu)
            .fix(format!("-n {}, or ask the scheduler for more GPUs", self.devices(ranks)))
            .fix("--share-gpu"))
    }

    /// Fails if this rank's device is too small for its part of `mesh`, when `ranks` solve it.
    pub(crate) fn check_fits(&self, mesh: Mesh, ranks: usize) -> Result {
        let buffer_bytes = |rank| {
            (slab::buffer_length(mesh, mesh.rows_of(rank, ranks).len()) * size_of::<f32>()) as u64
        };
        let (total, buffer) =
            (self.sharers(ranks).map(|rank| 2 * buffer_bytes(rank)).sum(), buffer_bytes(self.rank));
        let properties = self.device.properties()?;
        let gb = |bytes: u64| format!("{:.1} GB", bytes as f64 / 1e9);
        let detail = if total > properties.memory_bytes {
            format!(
                "it needs {} there, and the device has {}",
                gb(total),
                gb(properties.memory_bytes)
            )
        } else if buffer > properties.largest_buffer_bytes {
            let largest = gb(properties.largest_buffer_bytes);
            format!("it needs buffers of {}, and the device's largest is {largest}", gb(buffer))
        } else {
            return Ok(());
        };
        Err(Failure::unavailable(format!(
            "a mesh of {mesh} does not fit on {}",
            self.device.info()
        ))
        .detail(detail)
        .fix("lower --nx or --ny, or split the mesh over more GPUs with -n and -N"))
    }
}
