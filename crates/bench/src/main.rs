//! What each data path costs. Every rank measures, and rank 0 reports.

mod array;
mod collectives;
mod header;
mod measures;
mod pattern;
mod report;
mod testbed;
mod timing;

use std::process::ExitCode;

use bench_flags::{BenchFlags, Test};
use causes::Result;
use clap::Parser;
use gpu::DeviceId;
use ranks::World;

use crate::{report::Report, testbed::Testbed};

/// Times allreduce, messages and the device over each data path, and checks the data.
#[derive(Parser)]
struct Args {
    /// Let NCCL or RCCL run with several ranks on one GPU
    #[arg(long)]
    share_gpu: bool,
    /// The devices for a node's ranks to take in turn [default: all its GPUs]
    #[arg(long, value_delimiter = ',')]
    device: Vec<DeviceId>,
    #[command(flatten)]
    flags: BenchFlags,
}

fn main() -> ExitCode {
    let args = Args::parse();
    if args.share_gpu
        && let Err(failure) = collectives::allow_shared_gpu()
    {
        return failure.report();
    }
    ranks::run(|world| bench(world, &args))
}

fn bench(world: &World, args: &Args) -> Result {
    ranks::together(world, args.flags.check())?;
    let testbed = Testbed::new(world, args)?;
    let mut report = ranks::together(world, Report::start(&testbed, header::gather(&testbed)))?;
    match &args.flags.tune {
        Some(file) => measures::tune(&testbed, &mut report, file)?,
        None => args.flags.tests().into_iter().try_for_each(|test| match test {
            Test::Allreduce => measures::allreduce(&testbed, &mut report),
            Test::Latency | Test::Bandwidth => measures::messages(&testbed, &mut report, test),
            Test::Allgatherv => measures::allgatherv(&testbed, &mut report),
            Test::Device => measures::device(&testbed, &mut report),
        })?,
    }
    ranks::together(world, report.finish())
}
