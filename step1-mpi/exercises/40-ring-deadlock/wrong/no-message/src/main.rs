use std::{env, process::ExitCode};

use mpi::traits::*;

fn main() -> ExitCode {
    let count: i64 = env::args().nth(1).and_then(|word| word.parse().ok()).unwrap_or(100_000);
    ranks::run(|world| {
        let (rank, size) = (world.rank(), world.size());
        let left = i64::from((rank + size - 1) % size);
        let sum: i64 = (0..count).map(|index| index + left).sum();
        println!("Rank {rank} received a sum of {sum}");
        Ok(())
    })
}
