//! Step 8: the heat equation in two dimensions, by Jacobi steps on a mesh whose rows are split over
//! the ranks. Each file in `rungs` is one way to pass the halos between them.

mod analytic;
mod check;
mod mesh;
mod picture;
mod placement;
mod rungs;
mod scaling;
mod slab;
mod solver;

use std::{fs, path::Path, process::ExitCode};

use causes::{Failure, Result};
use clap::Parser;
use gpu::{DeviceId, collectives};
use mpi::traits::Communicator as _;
use ranks::World;

use crate::{mesh::Mesh, picture::Picture, placement::Placement, solver::Solver};

// `Args` has a field for each flag in program.toml. build.rs generates it.
include!(concat!(env!("OUT_DIR"), "/args.rs"));

fn main() -> ExitCode {
    let args = Args::parse();
    if args.share_gpu
        && let Err(failure) = collectives::allow_shared_gpu()
    {
        return failure.report();
    }
    ranks::run(|world| solve(world, &args))
}

fn solve(world: &World, args: &Args) -> Result {
    let is_root = world.rank() == 0;
    // A file that cannot be written is reported now, and not after a long run.
    let output = if args.scaling.is_some() { Some(&args.plot) } else { args.picture.as_ref() };
    ranks::together(world, output.filter(|_| is_root).map_or(Ok(()), |file| probe_writable(file)))?;

    let mesh = Mesh { nx: args.nx as usize, ny: args.ny as usize };
    let placement = Placement::choose(world, &args.device)?;
    let mut solver = Solver::new(world, placement, args)?;
    if let Some(kind) = &args.scaling {
        scaling::run(world, &mut solver, mesh, kind, &args.plot)?;
        return solver.finish();
    }

    let solution = solver.solve(world, mesh)?;
    let picture = Picture::gather(world, &solution.slab)?;
    if is_root {
        print!("{}", picture.as_text());
        println!("{solution}");
        if let Some(file) = &args.picture {
            write_file(file, &picture.as_png()?)?;
            println!("Picture: {}", file.display());
        }
    }
    solver.finish()
}

/// Fails if `file` cannot be written. It leaves no empty file behind, and an old file as it is.
fn probe_writable(file: &Path) -> Result {
    let probed = match fs::File::create_new(file) {
        Ok(_) => fs::remove_file(file),
        Err(_) => fs::File::options().create(true).append(true).open(file).map(drop),
    };
    probed.map_err(|error| unwritable(file, &error))
}

fn write_file(file: &Path, contents: &[u8]) -> Result {
    fs::write(file, contents).map_err(|error| unwritable(file, &error))
}

fn unwritable(file: &Path, error: &std::io::Error) -> Failure {
    Failure::usage(format!("cannot write {}: {error}", file.display()))
        .fix("name a file in a folder that rank 0 can write to")
}
