//! Starts the first build in a target folder from the crates that were compiled in another.
//!
//! The command and the steps both use `clap`, `syn` and `libc`, with the same settings, and every
//! backend's steps use `bindgen`. Cargo names what it compiles by a hash of those settings, so it
//! reuses the copies that fit and ignores the others.

use std::{
    fs::{self, File},
    io,
    path::Path,
    process::Command,
};

use toolkits::{Backend, Mpi};

use super::{SIMULATED_PREFIX, steps_folder};

/// Seeds Cargo's target directory `folder`, unless a step has been built below `target` before.
///
/// This only saves time, so a failure is ignored: Cargo then compiles everything.
pub(super) fn from_command_build(target: &Path, folder: &Path) {
    let compiled = target.join("command/debug");
    if compiled.is_dir() && !target.join("steps").exists() {
        let _ = copy(&compiled, folder, true);
    }
}

/// Seeds the simulator's new target directory `folder` from the fullest that suits it: the command's,
/// OpenCL's for this MPI, or another of the simulator's. A real toolkit's is never used.
pub(crate) fn from_other_backend(target: &Path, folder: &Path, mpi: Option<&Mpi>) {
    if folder.join("debug").exists() {
        return;
    }
    let of_this_mpi = [(Backend::OpenCl, false), (Backend::Hip, true), (Backend::Cuda, true)]
        .map(|(backend, is_simulated)| steps_folder(target, backend, mpi, is_simulated));
    let mut candidates = files::entries(&target.join("steps")).unwrap_or_default();
    candidates.retain(|other| files::name_of(other).starts_with(SIMULATED_PREFIX));
    candidates.push(target.join("command"));
    candidates.extend(of_this_mpi.clone());

    let crates_in =
        |other: &Path| fs::read_dir(other.join("debug/.fingerprint")).map_or(0, Iterator::count);
    if let Some(other) = candidates.into_iter().max_by_key(|other| crates_in(other))
        // Cargo holds this lock while it writes there.
        && let Ok(lock) = File::open(other.join("debug/.cargo-lock"))
        && lock.try_lock().is_ok()
    {
        let _ = copy(&other.join("debug"), folder, of_this_mpi.contains(&other));
    }
}

/// Removes what the crate `mpi` learnt of another MPI, as it would not notice the change itself.
fn forget_mpi(compiled: &Path) -> io::Result<()> {
    for part in [".fingerprint", "build"] {
        for entry in fs::read_dir(compiled.join(part))? {
            let path = entry?.path();
            if files::name_of(&path).starts_with("mpi-") {
                fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path))?;
            }
        }
    }
    Ok(())
}

fn copy(compiled: &Path, folder: &Path, has_same_mpi: bool) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // The copy moves into place only once it is complete, as Cargo would trust a truncated file.
    let partial = tempfile::tempdir_in(folder)?;
    let copy = partial.path().join("debug");
    fs::create_dir(&copy)?;
    // `cp -a` keeps the modification times, by which Cargo decides what is fresh.
    let parts = [".fingerprint", "build", "deps"].map(|part| compiled.join(part));
    if Command::new("cp").arg("-a").args(parts).arg(&copy).output()?.status.success() {
        if !has_same_mpi {
            forget_mpi(&copy)?;
        }
        fs::rename(copy, folder.join("debug"))?;
    }
    Ok(())
}
