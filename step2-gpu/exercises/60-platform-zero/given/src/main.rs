mod choice;

use causes::{Failure, Result};
use gpu::Device;

fn main() -> Result {
    let devices = gpu::devices()?;
    for device in &devices {
        println!("This machine has {device}");
    }
    let chosen = choice::choose(&devices).ok_or_else(|| Failure::new("no device was chosen"))?;
    println!("Opened {}", Device::open(chosen)?.info());
    Ok(())
}
