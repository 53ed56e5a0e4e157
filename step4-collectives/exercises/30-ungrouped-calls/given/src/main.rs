mod sum;

use causes::{Context, Result};
use gpu::{Device, collectives::Communicator};

fn main() -> Result {
    let (mut devices, mut buffers) = (Vec::new(), Vec::new());
    for (info, value) in gpu::select(&[])?.iter().zip(std::env::args().skip(1)) {
        let device = Device::open(info)?;
        let mut buffer = device.alloc::<f32>(1)?;
        buffer.copy_from_host(&[value.parse().context("a device's value")?])?;
        devices.push(device);
        buffers.push(buffer);
    }

    let communicators = Communicator::init_all(&devices)?;
    sum::across_devices(&communicators, &mut buffers)?;

    for (index, buffer) in buffers.iter().enumerate() {
        println!("Device {index} holds {}", buffer.copy_to_host()?[0]);
    }
    communicators.into_iter().try_for_each(Communicator::destroy)
}
