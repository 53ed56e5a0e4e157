//! The folders that a check writes in. If one is full or read-only, a right answer fails too.

use std::path::{Path, PathBuf};

use causes::Result;
use runner::{Setting, for_checks};
use toolkits::Env;

use crate::{Catalog, Exercise, Need};

/// A tool that runs out of space removes its partial output, so a full disk may still have some free.
const SMALL_FILES_MIB: u64 = 4;
const BUILD_MIB: u64 = 64;

/// The folder for the checks' lock files.
pub(crate) fn locks(catalog: &Catalog) -> PathBuf {
    catalog.target.join("checks")
}

/// The folder in which each check gets a scratch folder.
pub(crate) fn scratch_parent(catalog: &Catalog, setting: &Setting) -> PathBuf {
    // A compute node does not see this machine's temporary folder.
    if for_checks::runs_here(setting) { std::env::temp_dir() } else { locks(catalog) }
}

/// Fails, with the folder and the fix, if one that this exercise's check uses cannot be written.
///
/// This looks only at the file systems, so nothing that an answer prints can influence it.
pub(crate) fn check_all(catalog: &Catalog, setting: &Setting, exercise: &Exercise) -> Result {
    let env = &setting.env;
    let builds = [Need::Rust, Need::Cuda, Need::Rocm].into_iter().any(|need| exercise.has(need));
    let needed_mib = if builds { BUILD_MIB } else { SMALL_FILES_MIB };
    check(&locks(catalog), needed_mib, "CARGO_TARGET_DIR")?;
    check(&env.path("TMPDIR").unwrap_or_else(std::env::temp_dir), needed_mib, "TMPDIR")?;
    if exercise.has(Need::Mpi) && for_checks::runs_here(setting) {
        // Ranks on one node exchange their messages through files there.
        files::check_free_space(Path::new("/dev/shm"), SMALL_FILES_MIB)?;
    }
    if exercise.has(Need::Opencl) || exercise.has(Need::Pocl) {
        for_checks::check_pocl_cache(env)?;
    }
    Ok(())
}

/// Fails if Cargo cannot save a crate that it downloads. That matters only while one is missing.
pub(crate) fn check_cargo_home(env: &Env) -> Result {
    match env.path("CARGO_HOME").or_else(|| Some(env.path("HOME")?.join(".cargo"))) {
        Some(home) => check(&home, BUILD_MIB, "CARGO_HOME"),
        None => Ok(()),
    }
}

fn check(folder: &Path, needed_mib: u64, moved_by: &str) -> Result {
    files::check_free_space(folder, needed_mib)
        .map_err(|failure| failure.fix(format!("set {moved_by} to another folder")))
}
