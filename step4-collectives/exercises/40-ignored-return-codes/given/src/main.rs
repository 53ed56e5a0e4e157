pub mod rccl;
mod sum;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let values = std::env::args().skip(1).map(|word| word.parse());
    let mut values: Vec<f32> = values.collect::<Result<_, _>>()?;
    sum::across_devices(&mut values)?;
    println!("The sum is {}", values.first().ok_or("give a value for each device")?);
    Ok(())
}
