use causes::Result;
use gpu::Buffer;
use mpi::{collective::SystemOperation, traits::CommunicatorCollectives};
use ranks::World;

/// Leaves in `output` the sum of every rank's `input`, value by value.
pub fn over_ranks(world: &World, input: &Buffer<f32>, output: &mut Buffer<f32>) -> Result {
    let (input, mut output) = (input.copy_to_host()?, output.copy_to_host()?);
    world.all_reduce_into(&input[..], &mut output[..], SystemOperation::sum());
    Ok(())
}
