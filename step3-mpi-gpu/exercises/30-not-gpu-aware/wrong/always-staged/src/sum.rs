use causes::Result;
use gpu::Buffer;
use mpi::{collective::SystemOperation, traits::CommunicatorCollectives};
use ranks::World;

/// Leaves in `output` the sum of every rank's `input`, value by value.
pub fn over_ranks(world: &World, input: &Buffer<f32>, output: &mut Buffer<f32>) -> Result {
    let on_host = input.copy_to_host()?;
    let mut sums = vec![0.0; on_host.len()];
    world.all_reduce_into(&on_host[..], &mut sums[..], SystemOperation::sum());
    output.copy_from_host(&sums)
}
