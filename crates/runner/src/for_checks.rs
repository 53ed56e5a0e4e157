//! What an exercise's check shares with `run`: its build folders, its launchers and its tool searches.

use std::path::{Path, PathBuf};

use causes::Result;
use machine::{BatchSystem, Location, health::Prerequisite};
use toolkits::{Backend, Mpi};

#[allow(deprecated)]
pub use crate::compat::for_checks::*;
use crate::{
    Setting,
    binary::Binary,
    build::{seed, steps_folder},
    command_line::CommandLine,
    launch::{self, Facts, JobSize, LaunchPlan, Workload},
    requirements,
};
pub use crate::{cache::check_pocl_cache, quote};

/// The folder in which the steps, and so their dependencies, are built for this backend and MPI.
pub fn build_folder(target: &Path, backend: Backend, mpi: Option<&Mpi>) -> PathBuf {
    steps_folder(target, backend, mpi, false)
}

/// Like [`build_folder`], for the toolkit that `setting` has loaded, which may be the simulator's.
pub fn build_folder_for(
    setting: &Setting,
    target: &Path,
    backend: Backend,
    mpi: Option<&Mpi>,
) -> PathBuf {
    steps_folder(target, backend, mpi, setting.simulates(Some(backend)))
}

/// Like [`build_folder`], for the simulator's toolkit.
pub fn simulated_build_folder(target: &Path, backend: Backend, mpi: Option<&Mpi>) -> PathBuf {
    steps_folder(target, backend, mpi, true)
}

/// Starts a new [`simulated_build_folder`] from the crates that were compiled for another backend.
pub fn seed_simulated_build(target: &Path, folder: &Path, mpi: Option<&Mpi>) {
    seed::from_other_backend(target, folder, mpi);
}

/// Whether processes start on this machine, with no scheduler to place them.
pub fn runs_here(setting: &Setting) -> bool {
    setting.runs_here()
}

/// The MPI that a build would use.
pub fn mpi(setting: &Setting) -> Result<&Mpi> {
    setting.find_mpi()
}

/// Looks for something that a build needs, as the build of a step does.
pub fn search(setting: &Setting, prerequisite: Prerequisite) -> Result {
    requirements::search(setting, prerequisite)
}

/// The arguments to put before a program to start it on one node: as `ranks` ranks of `mpi`, or
/// with no MPI as one process.
pub fn launcher_arguments(
    setting: &Setting,
    mpi: Option<&Mpi>,
    ranks: u32,
    gpus: u32,
) -> Result<Vec<String>> {
    let binary = mpi.map_or_else(Binary::default, |mpi| Binary::linking(setting, Some(mpi)));
    let workload = Workload::of(&binary);
    let size = JobSize { ranks, nodes: 1, gpus_per_node: gpus };
    let facts = Facts::probe(setting, &workload, &binary);
    let mut command =
        LaunchPlan::of_size(setting, &workload, &facts, size, CommandLine::default())?.command;
    // A check draws its own number of ranks, which may be more than the job has tasks.
    if command.program() == "srun" && !command.argv.contains(&"--overcommit".into()) {
        command.arg("--overcommit");
    }
    let mut arguments: Vec<String> =
        command.unset_env.iter().flat_map(|&name| ["-u".into(), name.into()]).collect();
    arguments.extend(command.env.iter().map(|(name, value)| format!("{name}={value}")));
    if !arguments.is_empty() {
        arguments.insert(0, "env".into());
    }
    arguments.extend(command.argv.iter().map(|argument| argument.to_string_lossy().into_owned()));
    Ok(arguments)
}

/// On a login node, the command that gets a node to work on.
pub fn allocation_line(setting: &Setting) -> Result<Option<String>> {
    let (Location::LoginNode(scheduler), false) = (setting.location(), setting.runs_here()) else {
        return Ok(None);
    };
    let has_gpus = setting.site.as_ref().is_some_and(|site| site.gpus_per_node > Some(0));
    let mut command = match scheduler {
        BatchSystem::Flux => CommandLine::new(["flux", "alloc"]),
        BatchSystem::Pbs => CommandLine::new(["qsub", "-I"]),
        BatchSystem::Lsf => CommandLine::new(["bsub", "-Is"]),
        _ => CommandLine::new(["salloc"]),
    };
    let size = JobSize { ranks: 4, nodes: 1, gpus_per_node: has_gpus.into() };
    command.args(launch::allocation_options(setting, scheduler, &size)?);
    if scheduler == BatchSystem::Lsf {
        command.arg("bash");
    }
    Ok(Some(command.to_string()))
}
