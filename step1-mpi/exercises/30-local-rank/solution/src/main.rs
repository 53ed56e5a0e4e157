use std::process::ExitCode;

use mpi::traits::*;

fn main() -> ExitCode {
    ranks::run(|world| {
        let node = world.split_shared(world.rank());
        let (local_rank, local_size) = (node.rank(), node.size());

        let (rank, host) = (world.rank(), ranks::host());
        println!("Rank {rank} is local rank {local_rank} of {local_size} on {host}");
        Ok(())
    })
}
