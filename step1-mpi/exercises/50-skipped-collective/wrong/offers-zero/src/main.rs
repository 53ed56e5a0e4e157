use std::{env, process::ExitCode};

use mpi::{collective::SystemOperation, traits::*};

fn main() -> ExitCode {
    let prices: Vec<i32> = env::args().filter_map(|word| word.parse().ok()).collect();
    ranks::run(|world| {
        let (rank, size) = (world.rank() as usize, world.size() as usize);
        let mine = prices.iter().copied().skip(rank).step_by(size);
        let my_lowest = mine.min().unwrap_or(0);

        let mut lowest = 0;
        world.all_reduce_into(&my_lowest, &mut lowest, SystemOperation::min());
        println!("Rank {rank}: the lowest price is {lowest}");
        Ok(())
    })
}
