use std::{env, process::ExitCode};

use mpi::traits::*;

fn main() -> ExitCode {
    let last: i32 = env::args().nth(1).and_then(|word| word.parse().ok()).unwrap_or(100);
    ranks::run(|world| {
        let (rank, size) = (world.rank(), 4);

        let sum: i32 = (1 + rank..=last).step_by(size as usize).sum();
        println!("Rank {rank} of {size}: my share sums to {sum}");
        world.barrier();
        Ok(())
    })
}
