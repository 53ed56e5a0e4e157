//! Step 5: a GPU for each rank. MPI introduces the ranks to each other, and NCCL or RCCL sums.

mod sharing;

use std::process::ExitCode;

use causes::{Failure, Result};
use clap::Parser;
use gpu::{
    Device, DeviceId,
    collectives::{self, Communicator, UniqueId},
};
use mpi::traits::{Communicator as _, Root as _};
use ranks::World;

// `Args` has a field for each flag in program.toml. build.rs generates it.
include!(concat!(env!("OUT_DIR"), "/args.rs"));

fn main() -> ExitCode {
    let args = Args::parse();
    if args.share_gpu
        && let Err(failure) = collectives::allow_shared_gpu()
    {
        return failure.report();
    }
    ranks::run(|world| sum_across_ranks(world, &args))
}

fn sum_across_ranks(world: &World, args: &Args) -> Result {
    let (rank, size) = (world.rank(), world.size());
    let node = ranks::node(world);

    // If the scheduler shows each rank only its own GPU, that is device 0. If it shows all the
    // node's GPUs, the local rank picks one. `local_rank % gpu_count` is right in both cases.
    let visible = ranks::together(world, gpu::select(&args.device))?;
    let mine = &visible[node.rank() as usize % visible.len()];
    println!(
        "Rank {rank}: host {}, local rank {}, {}, using {mine}, PCI bus id {}",
        ranks::host(),
        node.rank(),
        gpu::visible_devices(),
        mine.pci_bus_id.as_deref().unwrap_or("none"),
    );
    ranks::together(world, sharing::check(&node, mine, args.share_gpu))?;
    let device = Device::open(mine)?;

    // NCCL cannot find the other processes by itself. Rank 0 makes an id, and MPI carries it.
    let mut id: UniqueId = [0; 128];
    if rank == 0 {
        ranks::log(format!("MPI: {}\nCollectives: {}", ranks::library(), collectives::library()));
        id = collectives::unique_id()?;
    }
    world.process_at_rank(0).broadcast_into(&mut id[..]);
    let communicator = Communicator::init_rank(&device, size, &id, rank)?;

    let mut buffer = device.alloc::<f32>(1)?;
    buffer.copy_from_host(&[(rank + 1) as f32 * 10.0])?;
    communicator.all_reduce(&mut buffer)?;
    device.synchronize()?;

    let (sum, expected) =
        (buffer.copy_to_host()?[0], (1..=i64::from(size)).sum::<i64>() as f32 * 10.0);
    // Past some 2,500 ranks the sum outgrows the digits of a float.
    if sum.is_nan() || (sum - expected).abs() > expected * 1e-5 {
        return Err(Failure::new(format!("the allreduce gave {sum}, not {expected}")));
    }
    println!("Rank {rank}: allreduce result {sum}");
    communicator.destroy()
}
