//! What the steps need of MPI beyond the `mpi` crate, which they also call directly.

mod awareness;
mod job;
mod node;

pub use awareness::{Awareness, gpu_awareness};
pub use job::{library, run, together};
pub use mpi::topology::SimpleCommunicator as World;
pub use node::{gather_text, host, node};
