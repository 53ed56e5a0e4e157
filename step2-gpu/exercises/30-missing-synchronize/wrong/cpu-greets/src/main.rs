use causes::{Context, Result};

fn main() -> Result {
    let ticket: i32 = std::env::args().nth(1).unwrap_or_default().parse().context("the ticket")?;
    println!("Hello from the CPU");
    for thread in 0..4 {
        println!("Hello from device thread {thread}, ticket {}", ticket + thread);
    }
    println!("Goodbye from the CPU");
    Ok(())
}
