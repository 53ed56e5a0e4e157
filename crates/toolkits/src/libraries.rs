//! Finds the libraries that may be installed separately from a toolkit: NCCL, RCCL, OpenCL and
//! libclang.

use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::{Cause, Failure, Result};

use crate::{
    Cuda, Env, Found, Rocm, Vendor,
    search::{STANDARD_LOCATION, Search, newest_first, not_found, version_from_macros},
};

const SYSTEM_PREFIXES: [&str; 2] = ["/usr", "/usr/local"];

/// NCCL or RCCL.
#[derive(Clone, Debug)]
pub struct Collectives {
    /// `nccl` or `rccl`: the name for `-l`.
    pub name: &'static str,
    /// The shared library.
    pub library: Found,
    /// Its header.
    pub header: PathBuf,
    /// The version of the NCCL API that it implements.
    pub version: String,
}

impl Collectives {
    /// Searches `NCCL_HOME`, `NCCL_ROOT` or `RCCL_ROOT`, then the toolkit, then the linker's path.
    pub fn find(env: &Env, vendor: Vendor) -> Result<Self> {
        let (name, variables, toolkit): (_, &[&str], _) = match vendor {
            Vendor::Nvidia => ("nccl", &["NCCL_HOME", "NCCL_ROOT"], Cuda::find(env)?.root),
            Vendor::Amd => ("rccl", &["RCCL_ROOT"], Rocm::find(env)?.root),
        };
        let title = name.to_uppercase();
        let search = Search::library(env, &format!("lib{name}.so"));
        let search = variables.iter().fold(search, |search, name| search.user_choice(name));
        let library = on_linker_path(search.under("the toolkit", [toolkit]))
            .or_not_found(&format!("{title}, which steps 4 and 5 link"), Cause::LinkLibraryNotFound)
            .map_err(|missing| {
                missing.fix(format!(
                    "load or install {title} (lib{name}-dev), or set {} to its prefix",
                    variables[0]
                ))
            })?;
        let header =
            Search::new(env, &[format!("include/{name}/{name}.h"), format!("include/{name}.h")])
                .under("beside the library", library.dir().ancestors().take(3))
                .or_not_found(&format!("{name}.h"), Cause::GpuHeaderMissing)?
                .path;
        let text = fs::read_to_string(&header).unwrap_or_default();
        let version = version_from_macros(&text, &["NCCL_MAJOR", "NCCL_MINOR", "NCCL_PATCH"]);
        Ok(Self { name, library, header, version: version.unwrap_or("unknown".into()) })
    }
}

fn on_linker_path(search: Search<'_>) -> Search<'_> {
    search
        .env_var("LIBRARY_PATH")
        .env_var("LD_LIBRARY_PATH")
        .env_var("CONDA_PREFIX")
        .under(STANDARD_LOCATION, SYSTEM_PREFIXES)
}

/// Finds `CL/cl.h`. Only C and C++ code needs it: the `gpu` crate declares the OpenCL API itself.
pub fn opencl_headers(env: &Env) -> Result<Found> {
    let loader = opencl_loader(env).ok();
    Search::new(env, &["CL/cl.h", "include/CL/cl.h"])
        .env_var("CPATH")
        .under("beside the loader", loader.iter().flat_map(|loader| loader.dir().parent()))
        .under(STANDARD_LOCATION, SYSTEM_PREFIXES)
        .or_not_found("OpenCL headers (CL/cl.h)", Cause::GpuHeaderMissing)
        .map_err(|missing| missing.fix("install opencl-headers, or add their folder to CPATH"))
}

/// Finds `libOpenCL.so`, the ICD loader, which forwards each call to a vendor's driver.
pub fn opencl_loader(env: &Env) -> Result<Found> {
    on_linker_path(Search::library(env, "libOpenCL.so"))
        .env_var("CUDA_HOME")
        .env_var("ROCM_PATH")
        .under(STANDARD_LOCATION, ["/usr/local/cuda", "/opt/rocm", "/opt/amdgpu-pro"])
        .or_not_found("OpenCL loader (libOpenCL.so)", Cause::LinkLibraryNotFound)
        .map_err(|missing| {
            missing.fix("install ocl-icd-opencl-dev, or add its folder to LIBRARY_PATH")
        })
}

/// Lists the registered OpenCL drivers, as `.icd` files or libraries, without loading any.
pub fn opencl_drivers(env: &Env) -> Vec<PathBuf> {
    let mut drivers = env.paths("OCL_ICD_FILENAMES");
    let vendors = match env.path("OCL_ICD_VENDORS") {
        Some(file) if file.is_file() => return [drivers, vec![file]].concat(),
        Some(dir) => vec![dir],
        None => {
            // conda's ICD loader reads the vendors folder under its own prefix.
            let prefix =
                opencl_loader(env).ok().and_then(|loader| Some(loader.dir().parent()?.to_owned()));
            prefix
                .into_iter()
                .chain(["/".into()])
                .map(|prefix| prefix.join("etc/OpenCL/vendors"))
                .collect()
        }
    };
    let files = vendors.iter().flat_map(|dir| newest_first(dir, ""));
    drivers
        .extend(files.filter(|file| file.extension().is_some_and(|extension| extension == "icd")));
    drivers
}

/// Finds the libclang with which bindgen parses C headers. ROCm's copy is the fallback.
pub fn libclang(env: &Env) -> Result<Found> {
    let mut locations: Vec<(&str, PathBuf)> = Vec::new();
    if let Some(chosen) = env.path("LIBCLANG_PATH") {
        if chosen.is_file() {
            return Ok(Found { path: chosen, by: "LIBCLANG_PATH".into() });
        }
        locations.push(("LIBCLANG_PATH", chosen));
    } else {
        for name in ["LD_LIBRARY_PATH", "LIBRARY_PATH"] {
            locations.extend(env.paths(name).into_iter().map(|dir| (name, dir)));
        }
        let llvms = newest_first("/usr/lib", "llvm").into_iter().map(|llvm| llvm.join("lib"));
        locations.extend(
            llvms
                .chain(system_dirs())
                .chain(["/usr/local/lib".into()])
                .map(|dir| (STANDARD_LOCATION, dir)),
        );
        locations.extend(Rocm::find(env).map(|rocm| ("ROCm", rocm.root.join("llvm/lib"))));
    }
    let found = locations.iter().find_map(|(by, dir)| {
        let path = newest_first(dir, "libclang").into_iter().find(|path| is_libclang(path))?;
        Some(Found { path, by: (*by).into() })
    });
    found.ok_or_else(|| -> Failure {
        let tried: Vec<String> =
            locations.iter().map(|(by, dir)| format!("{} ({by})", dir.display())).collect();
        not_found("libclang", Cause::LibclangMissing, &tried)
    })
}

/// The environment variables that bindgen needs in order to use the library that [`libclang`]
/// finds.
///
/// bindgen does not search ROCm. It also locates `stddef.h` by running the `clang` that belongs to
/// the library, which may not be on `PATH`.
pub fn bindgen_variables(env: &Env) -> Result<Vec<(&'static str, PathBuf)>> {
    let found = libclang(env)?;
    let mut variables = Vec::new();
    if found.by == "ROCm" {
        variables.push(("LIBCLANG_PATH", found.dir().into()));
    }
    let clang = found.dir().with_file_name("bin/clang");
    if found.by != STANDARD_LOCATION && env.get("CLANG_PATH").is_none() && clang.is_file() {
        variables.push(("CLANG_PATH", clang));
    }
    Ok(variables)
}

fn is_libclang(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let rest = name
        .trim_start_matches("libclang")
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    rest.starts_with(".so") && path.is_file()
}

pub(crate) fn system_dirs() -> Vec<PathBuf> {
    let multiarch = format!("lib/{}-linux-gnu", std::env::consts::ARCH);
    let under =
        |prefix: &str| [multiarch.as_str(), "lib64", "lib"].map(|dir| Path::new(prefix).join(dir));
    [under("/usr"), under("/")].concat()
}

/// Whether the dynamic loader searches `dir` by default. Such a folder does not belong in an rpath,
/// where it would shadow the folders listed after it.
pub fn is_system_dir(dir: &Path) -> bool {
    system_dirs().iter().any(|system| system == dir)
}
