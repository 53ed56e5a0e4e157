use std::process::ExitCode;

use mpi::traits::*;

fn main() -> ExitCode {
    ranks::run(|world| {
        let (local_rank, local_size) = (world.rank() % 2, 2);

        let (rank, host) = (world.rank(), ranks::host());
        println!("Rank {rank} is local rank {local_rank} of {local_size} on {host}");
        Ok(())
    })
}
