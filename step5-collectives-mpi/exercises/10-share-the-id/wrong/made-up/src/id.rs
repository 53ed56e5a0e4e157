use causes::Result;
use gpu::collectives::UniqueId;
use ranks::World;

/// The id with which this rank joins the communicator.
pub fn agree(_world: &World) -> Result<UniqueId> {
    Ok([42; 128])
}
