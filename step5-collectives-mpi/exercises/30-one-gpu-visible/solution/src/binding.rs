use gpu::DeviceInfo;
use mpi::traits::*;
use ranks::World;

/// This rank's GPU, out of those that it can see. Every rank calls this.
pub fn gpu_for<'a>(world: &World, visible: &'a [DeviceInfo]) -> &'a DeviceInfo {
    let local_rank = ranks::node(world).rank() as usize;
    &visible[local_rank % visible.len()]
}
