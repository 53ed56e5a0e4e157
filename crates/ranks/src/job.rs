//! Starting a job, and ending all of it when one rank fails.

use std::{
    env,
    fmt::Display,
    io::{self, Write},
    panic,
    process::ExitCode,
    thread,
    time::Duration,
};

use causes::{Cause, Failure, Result};
use mpi::{collective::SystemOperation, traits::*};

use crate::World;

/// Runs `work` between `MPI_Init` and `MPI_Finalize`.
///
/// An error or a panic on one rank is printed, and ends the job by `MPI_Abort`. Otherwise that
/// rank would wait in `MPI_Finalize` for the others, while they wait for it in a collective.
pub fn run(work: impl FnOnce(&World) -> Result) -> ExitCode {
    let Some(universe) = mpi::initialize() else {
        return Failure::new("MPI_Init: MPI was already started in this process").report();
    };
    let world = universe.world();
    let rank = world.rank();
    panic::set_hook(Box::new(move |panic| {
        let location = panic.location().map(|at| format!(" at {at}")).unwrap_or_default();
        let formatted = panic.payload().downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.payload().downcast_ref::<&str>().copied());
        let failure = Failure::new(format!("panicked{location}"))
            .detail(message.unwrap_or("with no message"))
            .fix("this is a bug in the program: look at that line");
        abort(rank, failure)
    }));
    match refuse_singletons(&world).and_then(|()| work(&world)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => abort(rank, failure),
    }
}

fn abort(rank: i32, failure: Failure) -> ! {
    let status = failure.status() as i32;
    failure.at(format_args!("rank {rank}")).report();
    // MPICH's launcher drops the output that it has not read by the time of the abort.
    thread::sleep(Duration::from_millis(100));
    World::world().abort(status)
}

/// Under another MPI's launcher each process becomes rank 0 of 1, and no call reports an error.
fn refuse_singletons(world: &World) -> Result {
    // The innermost launcher comes first, because mpirun may itself run under a scheduler.
    let announced = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "FLUX_JOB_SIZE"]
        .into_iter()
        .find_map(|name| Some((name, env::var(name).ok()?.parse::<i32>().ok()?)));
    match announced {
        Some((name, started)) if started > 1 && world.size() == 1 => {
            Err(Failure::new("MPI_Init made a world of 1 rank")
                .because(Cause::RanksAreSingletons)
                .detail(format!(
                    "the launcher started {started} ({name}); this program's MPI is {}",
                    library()
                )))
        }
        _ => Ok(()),
    }
}

/// Returns `result` if it is `Ok` on every rank. Otherwise only the lowest failed rank returns, and
/// the others wait for its abort, so an error that all ranks share is printed once.
///
/// It is a collective: every rank must call it.
pub fn together<T>(world: &World, result: Result<T>) -> Result<T> {
    let mine = if result.is_err() { world.rank() } else { i32::MAX };
    let mut first_to_fail = mine;
    world.all_reduce_into(&mine, &mut first_to_fail, SystemOperation::min());
    while first_to_fail != i32::MAX && first_to_fail != world.rank() {
        thread::park();
    }
    result
}

/// The name and version of the MPI library that was loaded: `MPI_Get_library_version`.
pub fn library() -> String {
    let banner = mpi::environment::library_version().unwrap_or_default();
    let headline = banner.split([',', '\n', '\0']).next().unwrap_or_default();
    headline.replace("Version:", "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Prints a line to standard error in one write. `eprintln!` writes each piece of its format by
/// itself, and the launcher may then put another rank's output between the pieces.
pub fn log(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
