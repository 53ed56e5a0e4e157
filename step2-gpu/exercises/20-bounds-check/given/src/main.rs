use causes::{Context, Result};
use gpu::{Device, Grid};

static KERNELS: gpu::Image = gpu::include_kernels!();
const BLOCK: u32 = 256;

fn main() -> Result {
    let count: u32 = std::env::args().nth(1).unwrap_or_default().parse().context("the count")?;
    let device = Device::open(&gpu::select(&[])?[0])?;
    let twice = device.kernel(&KERNELS, "twice")?;
    let mut values = device.alloc::<i32>((count + BLOCK) as usize)?;
    values.copy_from_host(&vec![1; values.count()])?;

    let grid = Grid { blocks: count.div_ceil(BLOCK), threads: BLOCK };
    // SAFETY: `twice` takes an array of ints and a count, and the margin outlasts the last block.
    unsafe { device.launch(&twice, grid, &[(&mut values).into(), count.into()])? };

    let values = values.copy_to_host()?;
    let (wanted, margin) = values.split_at(count as usize);
    println!("Doubled {} of {count} values", wanted.iter().filter(|&&value| value == 2).count());
    println!("Damaged {} values behind them", margin.iter().filter(|&&value| value != 1).count());
    Ok(())
}
