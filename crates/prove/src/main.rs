//! Each rank sends a patterned device buffer to the next, and compares every byte that it gets.

use std::{fs, path::Path, process::ExitCode};

use causes::{Cause, Context, Failure, Result};
use clap::Parser;
use gpu::{Buffer, Device, DeviceId, DeviceInfo};
use mpi::{
    datatype::{DynBuffer, DynBufferMut},
    point_to_point::send_receive_into,
    traits::*,
};
use ranks::{Awareness, World};
use serde_json::json;

/// MPIs switch protocol with a message's size. The last size is odd, to catch a lost tail.
const SIZES: [usize; 3] = [8, 16 << 10, (4 << 20) + 3];

// `Args` has a field for each flag in program.toml. build.rs generates it.
include!(concat!(env!("OUT_DIR"), "/args.rs"));

fn main() -> ExitCode {
    let args = Args::parse();
    ranks::run(|world| {
        let result = prove(world, &args);
        // A rank that fails ends the job, so its result is the job's.
        if world.rank() == 0 || result.is_err() {
            match (&args.result_file, &result) {
                (Some(file), _) => write_result(file, world.rank(), &result)?,
                (None, Ok(summary)) => println!("Proved: {summary}"),
                (None, Err(_)) => {}
            }
        }
        result.map(drop)
    })
}

/// Writes the JSON that `runner`'s `proof` module reads.
fn write_result(file: &Path, rank: i32, result: &Result<String>) -> Result {
    let json = match result {
        Ok(summary) => json!({ "proved": summary }),
        Err(failure) => json!({ "failed": {
            "rank": rank,
            "what": failure.what(),
            "cause": failure.cause().map(Cause::id),
            "fixes": failure.fixes(),
        }}),
    };
    fs::write(file, json.to_string()).context(format!("cannot write {}", file.display()))
}

/// Returns a summary of what was transferred.
fn prove(world: &World, args: &Args) -> Result<String> {
    if world.size() < 2 {
        return Err(Failure::usage("a transfer takes two ranks").fix("start it with -n 2"));
    }
    let devices = ranks::together(world, gpu::select(&args.device))?;
    let device = Device::open(&devices[ranks::node(world).rank() as usize % devices.len()])?;
    if args.gpu_aware && !args.force {
        ranks::together(world, refuse_a_certain_crash(device.info()))?;
    }
    for size in SIZES {
        ranks::together(world, send_round_the_ring(world, &device, size, args.gpu_aware))?;
    }

    let mut places = ranks::gather_text(world, &format!("{} on {}", device.info(), ranks::host()));
    places.dedup();
    let [least, .., most] = SIZES;
    let (count, mpi, places) = (world.size(), ranks::library(), places.join(" and "));
    Ok(format!("{count} ranks got {least} to {most} bytes intact, by {mpi}, in {places}"))
}

/// An MPI that offers no way to ask is simply tried.
fn refuse_a_certain_crash(device: &DeviceInfo) -> Result {
    match ranks::gpu_awareness(device) {
        Awareness::No(refusal) => Err(refusal.fix("--force tries it all the same")),
        Awareness::Yes(_) | Awareness::Unknown => Ok(()),
    }
}

fn send_round_the_ring(world: &World, device: &Device, size: usize, direct: bool) -> Result {
    let (rank, count) = (world.rank(), world.size());
    let (next, previous) = ((rank + 1) % count, (rank + count - 1) % count);
    let expected = pattern(previous, size);

    let alloc = if direct { Device::alloc_addressable } else { Device::alloc };
    let (mut outgoing, mut incoming): (Buffer<u8>, Buffer<u8>) =
        (alloc(device, size)?, alloc(device, size)?);
    outgoing.copy_from_host(&pattern(rank, size))?;
    // Every byte starts wrong, so one that MPI never writes cannot pass.
    incoming.copy_from_host(&expected.iter().map(|byte| !byte).collect::<Vec<u8>>())?;
    device.synchronize()?;

    let (to, from) = (world.process_at_rank(next), world.process_at_rank(previous));
    if direct {
        let (length, byte) = (size as i32, u8::equivalent_datatype());
        // SAFETY: each address has `size` bytes behind it, and only MPI dereferences them.
        let (send, mut receive) = unsafe {
            (
                DynBuffer::from_raw(outgoing.device_pointer()?, length, byte),
                DynBufferMut::from_raw(incoming.device_pointer()?, length, byte),
            )
        };
        send_receive_into(&send, &to, &mut receive, &from);
    } else {
        let mut on_host = incoming.copy_to_host()?;
        send_receive_into(&outgoing.copy_to_host()?[..], &to, &mut on_host[..], &from);
        incoming.copy_from_host(&on_host)?;
    }

    let got = incoming.copy_to_host()?;
    match got.iter().zip(&expected).position(|(got, expected)| got != expected) {
        None => Ok(()),
        Some(index) => Err(Failure::new(format!(
            "byte {index} of {size} from rank {previous} is {}, not {}",
            got[index], expected[index]
        ))
        .fix("trust no result of this path, and send this to the machine's support desk")),
    }
}

/// The pattern differs by rank and has no short period, so a misplaced block is detected.
fn pattern(rank: i32, size: usize) -> Vec<u8> {
    let mixed = |index: usize| (index as u32 ^ (rank as u32) << 24).wrapping_mul(0x9E37_79B1);
    (0..size).map(|index| (mixed(index) >> 24) as u8).collect()
}
