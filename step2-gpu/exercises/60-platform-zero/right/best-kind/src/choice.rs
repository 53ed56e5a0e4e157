use gpu::DeviceInfo;

/// The device to compute on, out of those of all platforms.
pub fn choose(devices: &[DeviceInfo]) -> Option<&DeviceInfo> {
    devices.iter().max_by_key(|device| device.kind)
}
