//! Recognises the simulator's toolkits, and finds the clang with which they compile.

use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::{Failure, Result};

use crate::{
    Archs, Cuda, Env, Found, Rocm, Vendor,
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

/// Whether the toolkit that a build for `vendor` would use is the simulator's.
pub fn simulates(env: &Env, vendor: Vendor) -> bool {
    let root = match vendor {
        Vendor::Nvidia => Cuda::find(env).map(|cuda| cuda.root),
        Vendor::Amd => Rocm::find(env).map(|rocm| rocm.root),
    };
    root.is_ok_and(|root| is_simulated(&root))
}

/// The architecture of `vendor`'s simulated GPUs: `BOOTCAMP_SIMULATED_ARCH`, or else the usual one.
pub fn simulated_arch(env: &Env, vendor: Vendor) -> &str {
    chosen_arch(env, vendor).unwrap_or(match vendor {
        Vendor::Nvidia => "sm_90",
        Vendor::Amd => "gfx942",
    })
}

fn chosen_arch(env: &Env, vendor: Vendor) -> Option<&str> {
    let is_vendors = |name: &&str| name.parse().is_ok_and(|arch: Archs| arch.vendor() == vendor);
    env.get("BOOTCAMP_SIMULATED_ARCH").filter(is_vendors)
}

/// The architecture of each simulated GPU, or `None` if this machine's real GPUs are the ones in use.
pub(crate) fn simulated_gpus(env: &Env, vendor: Vendor) -> Option<Vec<String>> {
    let count = env.get("BOOTCAMP_SIMULATED_GPUS");
    // A node of the practice cluster has its GPUs before any module is loaded.
    let is_simulated_node = count.is_some() && chosen_arch(env, vendor).is_some();
    (is_simulated_node || simulates(env, vendor)).then(|| {
        let count = count.map_or(1, |count| count.parse::<u8>().unwrap_or(0));
        vec![simulated_arch(env, vendor).into(); count.into()]
    })
}

impl Cuda {
    /// For the simulator's toolkit, the folder of its `libcuda.so.1`. The loader finds a real driver
    /// by itself, and this one only through an rpath or `LD_LIBRARY_PATH`.
    pub fn simulated_driver_dir(&self) -> Option<PathBuf> {
        is_simulated(&self.root).then(|| self.root.with_file_name("nvidia-driver/lib"))
    }
}

/// Finds the `clang++` that compiles for the simulator: `BOOTCAMP_CLANG`, or else `clang++-19`,
/// the newest `clang++-N` or `clang++` on `PATH`. It must be release 15 or newer, and have a C++ library.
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
    // The simulator is tested most with this release.
    let preferred = env.which("clang++-19").into_iter();
    let numbered = folders.iter().flat_map(|folder| newest_first(folder, "clang++-"));
    let plain = folders.iter().map(|folder| folder.join("clang++"));
    // A simulated toolkit's own clang++ would call itself.
    preferred
        .chain(numbered)
        .chain(plain)
        .filter(|path| path.is_file() && !is_simulated(path))
        .collect()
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
