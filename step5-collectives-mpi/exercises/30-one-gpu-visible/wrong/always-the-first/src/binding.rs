use gpu::DeviceInfo;
use ranks::World;

/// This rank's GPU, out of those that it can see. Every rank calls this.
pub fn gpu_for<'a>(_world: &World, visible: &'a [DeviceInfo]) -> &'a DeviceInfo {
    &visible[0]
}
