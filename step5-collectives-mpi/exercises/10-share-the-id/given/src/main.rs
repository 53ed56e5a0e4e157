mod id;

use std::{env, process::ExitCode};

use causes::Context;
use gpu::{Device, collectives::Communicator};
use mpi::traits::Communicator as _;

fn main() -> ExitCode {
    ranks::run(|world| {
        let value: f32 = env::args().nth(1).unwrap_or_default().parse().context("the value")?;
        let (rank, size) = (world.rank(), world.size());
        let device = Device::open(&gpu::select(&[])?[0])?;

        let id = id::agree(world)?;
        if rank == 0 {
            println!("The id starts with {:02x?}", &id[..8]);
        }
        let communicator = Communicator::init_rank(&device, size, &id, rank)?;

        let mut buffer = device.alloc::<f32>(1)?;
        buffer.copy_from_host(&[(rank + 1) as f32 * value])?;
        communicator.all_reduce(&mut buffer)?;
        println!("Rank {rank}: the sum is {}", buffer.copy_to_host()?[0]);
        communicator.destroy()
    })
}
