use causes::{Failure, Result};

fn main() -> Result {
    let gpus = gpu::devices()?;
    if gpus.len() < 2 {
        let failure = Failure::new(format!(
            "an allreduce needs two GPUs, and this process sees {}",
            gpus.len()
        ));
        return Err(failure.detail(gpu::visible_devices()));
    }
    for gpu in gpus {
        println!("Member at {}", gpu.pci_bus_id.unwrap_or_default());
    }
    Ok(())
}
