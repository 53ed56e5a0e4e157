use causes::Result;
use gpu::collectives::{self, UniqueId};
use mpi::traits::*;
use ranks::World;

/// The id with which this rank joins the communicator.
pub fn agree(world: &World) -> Result<UniqueId> {
    let mut id = if world.rank() == 0 { collectives::unique_id()? } else { [0; 128] };
    world.process_at_rank(0).broadcast_into(&mut id[..]);
    Ok(id)
}
