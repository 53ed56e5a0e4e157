//! Finds the compilers and libraries that checks use, wherever they are installed, to show them in a sandbox.

use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::{Context, Result};
use course::Recipe;
use runner::Simulator;
use toolkits::Env;

use super::{environment::SEARCH_PATHS, mounts::Mounts};
use crate::digest;

const PROGRAMS: [&str; 7] = ["bash", "cc", "g++", "ld", "cmake", "make", "bwrap"];
/// A check's variables that name a toolkit, which has more parts than a usual prefix.
const TOOLKITS: [&str; 2] = ["CUDA_HOME", "ROCM_ROOT"];

/// Shows the toolchain. `passed` is the part of the instructor's environment that an answer gets.
pub(super) fn show(mounts: &mut Mounts, instructor: &Env, passed: &Env, recipes: &[&Recipe]) {
    let mut paths: Vec<PathBuf> =
        PROGRAMS.iter().filter_map(|program| instructor.which(program)).collect();
    for name in passed.iter().filter_map(|(name, _)| name.to_str()) {
        // In a home folder, these two name many programs that no check needs.
        let is_personal =
            |path: &PathBuf| ["PATH", "CONDA_PREFIX"].contains(&name) && mounts.is_in_home(path);
        paths.extend(passed.paths(name).into_iter().filter(|path| !is_personal(path)));
    }
    for (name, value) in recipes.iter().flat_map(|recipe| &recipe.variables) {
        if TOOLKITS.contains(&name.as_str()) {
            mounts.show(value.as_ref());
        } else if !name.starts_with("check_")
            && !["COURSE", "EXERCISE", "BOOTCAMP"].contains(&name.as_str())
            && !SEARCH_PATHS.contains(&name.as_str())
        {
            paths.push(value.into());
        }
    }
    for path in paths.iter().filter(|path| path.is_absolute()) {
        mounts.show_install_of(path);
        path.canonicalize().iter().for_each(|real| mounts.show_install_of(real));
    }
    let vendors = passed.path("OCL_ICD_VENDORS").into_iter();
    let listed = SEARCH_PATHS.iter().flat_map(|name| passed.paths(name));
    let outside: Vec<PathBuf> = listed.filter(|folder| !mounts.is_in_home(folder)).collect();
    vendors
        .chain(outside)
        .filter(|folder| folder.parent().is_some())
        .for_each(|folder| mounts.show(&folder));
}

/// Shows the simulator's toolkits, and the clang behind their compilers.
pub(super) fn show_simulator(mounts: &mut Mounts, simulator: &Simulator) {
    mounts.show(simulator.folder());
    let Ok(clang) = simulator.clang().canonicalize() else { return };
    mounts.show_install_of(&clang);
}

/// Rust's own folder. Starting its programs from there is also faster than through rustup.
pub(super) fn rust_sysroot(env: &Env) -> Option<PathBuf> {
    Some(env.output("rustc", &["--print", "sysroot"])?.trim().into())
}

pub(super) fn cargo_home(env: &Env) -> Option<PathBuf> {
    env.path("CARGO_HOME").or_else(|| Some(env.path("HOME")?.join(".cargo")))
}

/// Copies only the `[source]` table of Cargo's configuration, since the rest may hold tokens.
/// Cargo needs that table to find the crates that it downloaded from a mirror.
pub(super) fn copy_cargo_sources(cargo_home: &Path, folder: &Path) -> Result<PathBuf> {
    let text = fs::read_to_string(cargo_home.join("config.toml")).unwrap_or_default();
    let mut settings: toml::Table = text.parse().unwrap_or_default();
    settings.retain(|key, _| key == "source");
    let sources = toml::to_string(&settings).context("cannot write Cargo's settings")?;
    // The copy is never replaced, as another shard of a job array may be mounting it.
    let copy = folder.join(format!("cargo-config-{}.toml", &digest::of(&sources)[..8]));
    files::write_if_absent(&copy, sources.as_bytes())?;
    Ok(copy)
}
