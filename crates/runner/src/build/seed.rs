//! Starts the first build in a target folder from the crates that were compiled in another.
//!
//! The command and the steps both use `clap`, `syn` and `libc`, with the same settings, and every
//! backend's steps use `mpi`. Cargo names what it compiles
//! by a hash of those settings, so it reuses the copies that fit and ignores the others.

use std::{
    fs::{self, File},
    io,
    path::Path,
    process::Command,
};

use toolkits::{Backend, Mpi};

use super::steps_folder;

/// Seeds Cargo's target directory `folder`, unless a step has been built below `target` before.
///
/// This only saves time, so a failure is ignored: Cargo then compiles everything.
pub(super) fn from_command_build(target: &Path, folder: &Path) {
    let compiled = target.join("command/debug");
    if compiled.is_dir() && !target.join("steps").exists() {
        let _ = copy(&compiled, folder);
    }
}

/// Seeds the simulator's new target directory `folder` from the fullest other one of the same MPI.
/// A real toolkit's folder is never used.
pub(crate) fn from_other_backend(target: &Path, folder: &Path, mpi: Option<&Mpi>) {
    if folder.join("debug").exists() {
        return;
    }
    let others = [(Backend::OpenCl, false), (Backend::Hip, true), (Backend::Cuda, true)].map(
        |(backend, is_simulated)| steps_folder(target, backend, mpi, is_simulated).join("debug"),
    );
    let crates_in =
        |compiled: &Path| fs::read_dir(compiled.join(".fingerprint")).map_or(0, Iterator::count);
    if let Some(compiled) = others.into_iter().max_by_key(|compiled| crates_in(compiled))
        // Cargo holds this lock while it writes there.
        && let Ok(lock) = File::open(compiled.join(".cargo-lock"))
        && lock.try_lock().is_ok()
    {
        let _ = copy(&compiled, folder);
    }
}

fn copy(compiled: &Path, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // The copy moves into place only once it is complete, as Cargo would trust a truncated file.
    let partial = tempfile::tempdir_in(folder)?;
    let copy = partial.path().join("debug");
    fs::create_dir(&copy)?;
    // `cp -a` keeps the modification times, by which Cargo decides what is fresh.
    let parts = [".fingerprint", "build", "deps"].map(|part| compiled.join(part));
    if Command::new("cp").arg("-a").args(parts).arg(&copy).output()?.status.success() {
        fs::rename(copy, folder.join("debug"))?;
    }
    Ok(())
}
