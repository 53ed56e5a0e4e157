//! Step 1: the launcher starts this program several times, and each copy, a rank, greets.

use std::process::ExitCode;

use mpi::traits::*;

fn main() -> ExitCode {
    // MPI_Init, then the closure, then MPI_Finalize. It fails if the ranks did not find each other.
    ranks::run(|world| {
        if world.rank() == 0 {
            ranks::log(format!("MPI: {}", ranks::library()));
        }
        println!("Hello from rank {} of {} on {}", world.rank(), world.size(), ranks::host());
        Ok(())
    })
}
