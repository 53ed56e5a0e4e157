//! Recognises the simulator's toolkits, and finds the clang with which they compile.

use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::{Failure, Result};

use crate::{
    Env, Found,
    search::{macro_value, newest_first},
};

/// The file that marks the root of a simulated toolkit.
const MARKER: &str = "SIMULATED";
const OLDEST_CLANG: u32 = 15;

/// Whether `path` is the root of one of the simulator's toolkits, or a file in one.
pub fn is_simulated(path: &Path) -> bool {
    let path = fs::canonicalize(path).unwrap_or(path.into());
    path.ancestors().any(|folder| folder.join(MARKER).is_file())
}

/// Finds the `clang++` that compiles for the simulator: `BOOTCAMP_CLANG`, or else the newest
/// `clang++-N` on `PATH`, or else `clang++`. It must be release 15 or newer, and have a C++ library.
pub fn clang(env: &Env) -> Result<Found> {
    let (by, candidates) = match env.get("BOOTCAMP_CLANG") {
        Some(name) => ("BOOTCAMP_CLANG", vec![env.which(name).unwrap_or(name.into())]),
        None => ("PATH", clangs_on_path(env)),
    };
    let mut failure = Failure::unavailable(format!(
        "found no clang++ of release {OLDEST_CLANG} or newer, with which the simulator compiles"
    ));
    for path in candidates {
        match check_clang(env, &path) {
            Ok(()) => return Ok(Found { path, by: by.into() }),
            Err(why) => failure = failure.detail(format!("tried {} ({by}): {why}", path.display())),
        }
    }
    Err(failure
        .fix("in the course's folder, run scripts/install clang, which needs no root")
        .fix("load an LLVM module, or set BOOTCAMP_CLANG to a clang++"))
}

fn clangs_on_path(env: &Env) -> Vec<PathBuf> {
    let folders = env.paths("PATH");
    let numbered = folders.iter().flat_map(|folder| newest_first(folder, "clang++-"));
    let plain = folders.iter().map(|folder| folder.join("clang++"));
    // A simulated toolkit's own clang++ would call itself.
    numbered.chain(plain).filter(|path| path.is_file() && !is_simulated(path)).collect()
}

fn check_clang(env: &Env, clang: &Path) -> std::result::Result<(), String> {
    let macros = |more: &[&str]| {
        env.output(clang, &[&["-x", "c++", "-E", "-dM", "/dev/null"], more].concat())
    };
    let with_library = macros(&["-include", "cstddef"]);
    let text = with_library.clone().or_else(|| macros(&[])).ok_or("it does not run")?;
    let release = macro_value(&text, "__clang_major__").and_then(|number| number.parse().ok());
    match release {
        None => Err("it is not clang".into()),
        Some(release @ ..OLDEST_CLANG) => Err(format!("it is release {release}")),
        Some(_) => with_library.map(drop).ok_or("it finds no C++ library; install g++".into()),
    }
}
