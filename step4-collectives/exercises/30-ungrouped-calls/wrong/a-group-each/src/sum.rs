use causes::Result;
use gpu::{Buffer, collectives::Communicator};

/// Queues a sum of all the buffers, in place. Each is on its communicator's device.
pub fn across_devices(communicators: &[Communicator], buffers: &mut [Buffer<f32>]) -> Result {
    for (communicator, buffer) in communicators.iter().zip(buffers) {
        gpu::collectives::group_start()?;
        communicator.all_reduce(buffer)?;
        gpu::collectives::group_end()?;
    }
    Ok(())
}
