use std::{env, process::ExitCode};

use mpi::traits::*;

fn main() -> ExitCode {
    let lowest = env::args().filter_map(|word| word.parse::<i32>().ok()).min().unwrap_or(0);
    ranks::run(|world| {
        println!("Rank {}: the lowest price is {lowest}", world.rank());
        Ok(())
    })
}
