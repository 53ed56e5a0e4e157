//! The libraries that stand apart from a toolkit: NCCL or RCCL, OpenCL and libclang.

use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::{Cause, Failure, Result};

use crate::{
    Cuda, Env, Found, Rocm, Vendor,
    search::{Search, USUAL, defined_version, not_found, versioned},
};

const SYSTEM_PREFIXES: [&str; 2] = ["/usr", "/usr/local"];

/// NCCL or RCCL.
#[derive(Clone, Debug)]
pub struct Collectives {
    /// `nccl` or `rccl`, as `-l` takes it.
    pub name: &'static str,
    /// The shared library.
    pub library: Found,
    /// Its header.
    pub header: PathBuf,
    /// The release of NCCL's API that it has.
    pub version: String,
}

impl Collectives {
    /// Looks where its own variable says, then in the vendor's toolkit, then on the linker's path.
    pub fn find(env: &Env, vendor: Vendor) -> Result<Self> {
        let (name, variables, toolkit): (_, &[&str], _) = match vendor {
            Vendor::Nvidia => ("nccl", &["NCCL_HOME", "NCCL_ROOT"], Cuda::find(env)?.root),
            Vendor::Amd => ("rccl", &["RCCL_ROOT"], Rocm::find(env)?.root),
        };
        let title = name.to_uppercase();
        let search = Search::library(env, &format!("lib{name}.so"));
        let search = variables.iter().fold(search, |search, name| search.choice(name));
        let library = on_linker_path(search.under("the toolkit", [toolkit]))
            .or_fail(&format!("{title}, which steps 4 and 5 link"), Cause::LinkLibraryNotFound)
            .map_err(|missing| {
                missing.fix(format!(
                    "load or install {title} (lib{name}-dev), or set {} to its prefix",
                    variables[0]
                ))
            })?;
        let header =
            Search::new(env, &[format!("include/{name}/{name}.h"), format!("include/{name}.h")])
                .under("beside the library", library.dir().ancestors().take(3))
                .or_fail(&format!("{name}.h"), Cause::GpuHeaderMissing)?
                .path;
        let text = fs::read_to_string(&header).unwrap_or_default();
        let version = defined_version(&text, &["NCCL_MAJOR", "NCCL_MINOR", "NCCL_PATCH"]);
        Ok(Self { name, library, header, version: version.unwrap_or("unknown".into()) })
    }
}

fn on_linker_path(search: Search<'_>) -> Search<'_> {
    search
        .variable("LIBRARY_PATH")
        .variable("LD_LIBRARY_PATH")
        .variable("CONDA_PREFIX")
        .under(USUAL, SYSTEM_PREFIXES)
}

/// `CL/cl.h`. C and C++ code includes it; the `gpu` crate declares OpenCL's calls itself.
pub fn opencl_headers(env: &Env) -> Result<Found> {
    let loader = opencl_loader(env).ok();
    Search::new(env, &["CL/cl.h", "include/CL/cl.h"])
        .variable("CPATH")
        .under("beside the loader", loader.iter().flat_map(|loader| loader.dir().parent()))
        .under(USUAL, SYSTEM_PREFIXES)
        .or_fail("OpenCL headers (CL/cl.h)", Cause::GpuHeaderMissing)
        .map_err(|missing| missing.fix("install opencl-headers, or add their folder to CPATH"))
}

/// The `libOpenCL.so` to link: the loader, which passes each call on to a vendor's driver.
pub fn opencl_loader(env: &Env) -> Result<Found> {
    on_linker_path(Search::library(env, "libOpenCL.so"))
        .variable("CUDA_HOME")
        .variable("ROCM_PATH")
        .under(USUAL, ["/usr/local/cuda", "/opt/rocm", "/opt/amdgpu-pro"])
        .or_fail("OpenCL loader (libOpenCL.so)", Cause::LinkLibraryNotFound)
        .map_err(|missing| {
            missing.fix("install ocl-icd-opencl-dev, or add its folder to LIBRARY_PATH")
        })
}

/// The `.icd` files by which OpenCL drivers are registered. None is loaded.
pub fn opencl_drivers(env: &Env) -> Vec<PathBuf> {
    let mut drivers = env.paths("OCL_ICD_FILENAMES");
    let vendors = match env.path("OCL_ICD_VENDORS") {
        Some(file) if file.is_file() => return [drivers, vec![file]].concat(),
        Some(dir) => vec![dir],
        None => {
            // conda's loader reads its own prefix.
            let prefix =
                opencl_loader(env).ok().and_then(|loader| Some(loader.dir().parent()?.to_owned()));
            prefix
                .into_iter()
                .chain(["/".into()])
                .map(|prefix| prefix.join("etc/OpenCL/vendors"))
                .collect()
        }
    };
    let files = vendors.iter().flat_map(|dir| versioned(dir, ""));
    drivers
        .extend(files.filter(|file| file.extension().is_some_and(|extension| extension == "icd")));
    drivers
}

/// The libclang through which bindgen reads C headers. ROCm's serves where the system has none.
pub fn libclang(env: &Env) -> Result<Found> {
    let mut places: Vec<(&str, PathBuf)> = Vec::new();
    if let Some(chosen) = env.path("LIBCLANG_PATH") {
        if chosen.is_file() {
            return Ok(Found { path: chosen, by: "LIBCLANG_PATH".into() });
        }
        places.push(("LIBCLANG_PATH", chosen));
    } else {
        for name in ["LD_LIBRARY_PATH", "LIBRARY_PATH"] {
            places.extend(env.paths(name).into_iter().map(|dir| (name, dir)));
        }
        let llvms = versioned("/usr/lib", "llvm").into_iter().map(|llvm| llvm.join("lib"));
        places.extend(
            llvms.chain(system_dirs()).chain(["/usr/local/lib".into()]).map(|dir| (USUAL, dir)),
        );
        places.extend(Rocm::find(env).map(|rocm| ("ROCm", rocm.root.join("llvm/lib"))));
    }
    let found = places.iter().find_map(|(by, dir)| {
        let path = versioned(dir, "libclang").into_iter().find(|path| is_libclang(path))?;
        Some(Found { path, by: (*by).into() })
    });
    found.ok_or_else(|| -> Failure {
        let tried: Vec<String> =
            places.iter().map(|(by, dir)| format!("{} ({by})", dir.display())).collect();
        not_found("libclang", Cause::LibclangMissing, &tried)
    })
}

/// What bindgen must be told to use that libclang. It does not look in ROCm, and it learns where
/// `stddef.h` is from the `clang` beside the library, which may not be on `PATH`.
pub fn bindgen_variables(env: &Env) -> Result<Vec<(&'static str, PathBuf)>> {
    let found = libclang(env)?;
    let mut variables = Vec::new();
    if found.by == "ROCm" {
        variables.push(("LIBCLANG_PATH", found.dir().into()));
    }
    let clang = found.dir().with_file_name("bin/clang");
    if found.by != USUAL && env.get("CLANG_PATH").is_none() && clang.is_file() {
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

/// Whether the loader looks in `dir` anyway. In an rpath it would hide the folders that follow it.
pub fn is_system_dir(dir: &Path) -> bool {
    system_dirs().iter().any(|system| system == dir)
}
