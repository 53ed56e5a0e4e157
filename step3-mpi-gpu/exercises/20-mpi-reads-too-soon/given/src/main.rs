mod sum;

use std::{env, process::ExitCode};

use causes::Context;
use gpu::Device;
use mpi::traits::*;

const COUNT: usize = 1024;

fn main() -> ExitCode {
    ranks::run(|world| {
        let value: f32 = env::args().nth(1).unwrap_or_default().parse().context("the value")?;
        let mine = (world.rank() + 1) as f32 * value;
        let device = Device::open(&gpu::select(&[])?[0])?;
        let mut sums = device.alloc_addressable(COUNT)?;

        sum::over_ranks(world, &device, mine, &mut sums)?;

        let mut sums = sums.copy_to_host()?;
        sums.sort_by(f32::total_cmp);
        println!("Rank {}: the sums run from {} to {}", world.rank(), sums[0], sums[COUNT - 1]);
        Ok(())
    })
}
