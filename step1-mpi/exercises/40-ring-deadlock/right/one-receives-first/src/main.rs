use std::{env, process::ExitCode};

use mpi::traits::*;

fn main() -> ExitCode {
    let count: i64 = env::args().nth(1).and_then(|word| word.parse().ok()).unwrap_or(100_000);
    ranks::run(|world| {
        let (rank, size) = (world.rank(), world.size());
        let right = world.process_at_rank((rank + 1) % size);
        let left = world.process_at_rank((rank + size - 1) % size);
        let mine: Vec<i64> = (0..count).map(|index| index + i64::from(rank)).collect();
        let mut theirs = vec![0_i64; mine.len()];

        if rank == 0 {
            left.receive_into(&mut theirs[..]);
            right.send(&mine[..]);
        } else {
            right.send(&mine[..]);
            left.receive_into(&mut theirs[..]);
        }

        println!("Rank {rank} received a sum of {}", theirs.iter().sum::<i64>());
        Ok(())
    })
}
