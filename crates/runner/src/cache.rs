//! Where the course's large files go, and how a build finds the tools that were installed there.
//!
//! `scripts/common.sh` finds the same folders by the same rules, as it needs them to build this crate.

use std::{
    env,
    ffi::OsString,
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use causes::Result;
use toolkits::Env;

pub(crate) fn folder(env: &Env) -> Option<PathBuf> {
    let base = env
        .path("BOOTCAMP_CACHE")
        .or(env.path("XDG_CACHE_HOME"))
        .or_else(|| Some(env.path("HOME")?.join(".cache")))?;
    std::path::absolute(base.join("bootcamp")).ok()
}

/// Where `scripts/install` puts what it gets from conda-forge, each tool in a folder of its own.
pub fn tools_folder(env: &Env) -> Option<PathBuf> {
    Some(folder(env)?.join("tools"))
}

/// The cache, if the user set `BOOTCAMP_CACHE`. Builds and downloads then go there too.
fn chosen_folder(env: &Env) -> Option<PathBuf> {
    folder(env).filter(|_| env.get("BOOTCAMP_CACHE").is_some())
}

/// The folder under `BOOTCAMP_CACHE` for the builds of the sources in `root`.
///
/// Each source tree gets its own, as Cargo would mistake one tree's build for another's.
pub(crate) fn builds_of(env: &Env, root: &Path) -> Option<PathBuf> {
    let name = root.to_string_lossy().trim_start_matches('/').replace('/', "-");
    Some(chosen_folder(env)?.join("builds").join(name))
}

/// Where the course in `root` is built.
pub(crate) fn target_of(env: &Env, root: &Path) -> PathBuf {
    // CARGO_TARGET_DIR may serve the user's other projects, so we keep to one folder inside it.
    let shared = || std::path::absolute(env.path("CARGO_TARGET_DIR")?.join("bootcamp")).ok();
    builds_of(env, root).or_else(shared).unwrap_or(root.join("target"))
}

/// Like [`with_tools`], and under `BOOTCAMP_CACHE` it also points Cargo and PoCL at the cache.
pub fn with_cache(env: &Env) -> Env {
    let mut env = with_tools(env);
    if let Some(cache) = chosen_folder(&env) {
        move_downloads(&mut env, &cache);
    }
    env
}

/// `env`, extended so that a build finds the tools that `scripts/install` got from conda-forge.
pub fn with_tools(env: &Env) -> Env {
    let mut env = env.clone();
    if let Some(tools) = tools_folder(&env) {
        add_tools(&mut env, &tools);
    }
    env
}

/// Fails if PoCL is installed and cannot write its kernel cache, for it then reports no device.
pub fn check_pocl_cache(env: &Env) -> Result {
    const NEEDED_MIB: u64 = 4;
    let has_pocl =
        toolkits::opencl_drivers(env).iter().any(|driver| files::name_of(driver).contains("pocl"));
    let user_cache = env.path("XDG_CACHE_HOME").or_else(|| Some(env.path("HOME")?.join(".cache")));
    match env.path("POCL_CACHE_DIR").or_else(|| Some(user_cache?.join("pocl/kcache"))) {
        Some(folder) if has_pocl => files::check_free_space(&folder, NEEDED_MIB)
            .map_err(|failure| failure.fix("set POCL_CACHE_DIR to another folder")),
        _ => Ok(()),
    }
}

fn move_downloads(env: &mut Env, cache: &Path) {
    // The path is made absolute, as an exercise's check runs in another folder.
    env.set("BOOTCAMP_CACHE", cache.parent().unwrap_or(cache));
    set_if_unset(env, "POCL_CACHE_DIR", cache.join("pocl"));
    let usual = env.path("HOME").unwrap_or_default().join(".cargo");
    if env.path("CARGO_HOME").is_none_or(|chosen| chosen == usual) {
        let (home, settings) = (cache.join("cargo"), usual.join("config.toml"));
        // That file may name the site's registry mirror. Cargo itself reports an unwritable cache.
        if settings.is_file() && fs::create_dir_all(&home).is_ok() {
            let _ = symlink(settings, home.join("config.toml"));
        }
        env.set("CARGO_HOME", home);
    }
}

/// The tools go last on each search path, so that the machine's own always win.
fn add_tools(env: &mut Env, tools: &Path) {
    let [mpi, libclang, opencl, clang] =
        ["mpi", "libclang", "opencl", "clang"].map(|name| tools.join(name));
    if mpi.is_dir() && env.which("mpicc").is_none() {
        append(env, "PATH", mpi.join("bin"));
        // The wrappers would call conda's own compilers, which are not installed.
        set_if_unset(env, "MPICH_CC", "cc");
        set_if_unset(env, "MPICH_CXX", "c++");
        set_if_unset(env, "MPICH_FC", "gfortran");
    }
    if libclang.is_dir() && env.get("LIBCLANG_PATH").is_none() {
        env.set("LIBCLANG_PATH", libclang.join("lib"));
        env.set("CLANG_PATH", libclang.join("bin/clang"));
    }
    for folder in ["cmake", "pkg-config", "c++"].map(|name| tools.join(name).join("bin")) {
        if folder.is_dir() {
            append(env, "PATH", folder);
        }
    }
    if opencl.is_dir() {
        append(env, "LIBRARY_PATH", opencl.join("lib"));
    }
    if clang.is_dir() {
        set_if_unset(env, "BOOTCAMP_CLANG", clang.join("bin/clang++"));
    }
}

fn set_if_unset(env: &mut Env, name: &str, value: impl Into<OsString>) {
    if env.get(name).is_none() {
        env.set(name, value);
    }
}

fn append(env: &mut Env, name: &str, folder: PathBuf) {
    let folders = env.paths(name);
    if !folders.contains(&folder)
        && let Ok(list) = env::join_paths(folders.into_iter().chain([folder]))
    {
        env.set(name, list);
    }
}
