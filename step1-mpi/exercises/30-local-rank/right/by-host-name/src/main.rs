use std::process::ExitCode;

use mpi::traits::*;

fn main() -> ExitCode {
    ranks::run(|world| {
        let hosts = ranks::gather_text(world, &ranks::host());
        let here = |hosts: &[String]| hosts.iter().filter(|host| **host == ranks::host()).count();
        let (local_rank, local_size) = (here(&hosts[..world.rank() as usize]), here(&hosts));

        let (rank, host) = (world.rank(), ranks::host());
        println!("Rank {rank} is local rank {local_rank} of {local_size} on {host}");
        Ok(())
    })
}
