fn main() -> causes::Result {
    for device in gpu::devices()? {
        println!("Found a GPU at {}", device.pci_bus_id.unwrap_or_default());
    }
    Ok(())
}
