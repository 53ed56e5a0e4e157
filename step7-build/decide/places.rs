//! Where the compiler, the headers and the runtime library are.

use std::{
    env::{self, consts::ARCH},
    fs,
    path::PathBuf,
};

use causes::{Cause, Failure, Result};

use super::{Vendor, decided, variable};

/// A folder to look under, and the variable or rule that suggested it.
pub(crate) type Prefix = (PathBuf, &'static str);

/// A file that was found, and under which prefix.
struct Found {
    file: PathBuf,
    prefix: PathBuf,
    source: &'static str,
}

/// CUDA or ROCm.
pub(crate) struct Toolkit {
    pub(crate) compiler: PathBuf,
    pub(crate) lib_dir: PathBuf,
    /// The runtime library, as `-l` takes it.
    pub(crate) runtime: &'static str,
}

impl Toolkit {
    pub(crate) fn find(vendor: Vendor) -> Result<Self> {
        let (prefixes, compilers, runtime): (_, &[_], _) = match vendor {
            Vendor::Nvidia => (roots("CUDA_HOME", "/usr/local/cuda"), &["bin/nvcc"], "cudart"),
            Vendor::Amd => (vec![rocm()?], &["bin/hipcc", "bin/amdclang++"], "amdhip64"),
        };
        let Found { file: compiler, source, .. } =
            first(&prefixes, compilers, Cause::GpuCompilerNotFound)?;
        decided("COMPILER", compiler.display(), source);
        // A toolkit that is upgraded in place changes no variable.
        println!("cargo::rerun-if-changed={}", compiler.display());

        // The runtime must be this compiler's own. NVIDIA's HPC SDK keeps it in a sibling folder.
        let real = fs::canonicalize(&compiler).unwrap_or(compiler.clone());
        let root = real.ancestors().nth(2).unwrap_or(&real);
        let own =
            [root.into(), root.with_file_name("cuda")].map(|dir| (dir, "beside the compiler"));
        Ok(Self { lib_dir: runtime_dir(&own, runtime)?, compiler, runtime })
    }
}

/// ROCm's root. It is known by its headers, as its compilers also lie in other folders.
pub(crate) fn rocm() -> Result<Prefix> {
    let prefixes = roots("ROCM_PATH", "/opt/rocm");
    let header = first(&prefixes, &["include/hip/hip_runtime.h"], Cause::GpuCompilerNotFound)?;
    Ok((header.prefix, header.source))
}

/// The folders of OpenCL's headers and of its loader. The third part, a driver, is for run time.
pub(crate) fn opencl() -> Result<(PathBuf, PathBuf)> {
    let mut prefixes = parents_in("LIBRARY_PATH");
    prefixes.extend(parents_in("LD_LIBRARY_PATH"));
    prefixes.extend(variable("CONDA_PREFIX").map(|dir| (dir.into(), "CONDA_PREFIX")));
    prefixes.extend(["/usr", "/usr/local"].map(|dir| (dir.into(), "a usual place")));
    for name in ["CUDA_HOME", "ROCM_PATH"] {
        prefixes.extend(variable(name).map(|dir| (dir.into(), name)));
    }
    let fix = |missing: Failure| {
        missing.fix("install ocl-icd-opencl-dev, or add the lib folder of one to LIBRARY_PATH")
    };
    let header = first(&prefixes, &["include/CL/cl.h"], Cause::GpuHeaderMissing).map_err(fix)?;
    Ok((header.prefix.join("include"), runtime_dir(&prefixes, "OpenCL").map_err(fix)?))
}

/// Where the user chose a toolkit, no other may stand in for it.
fn roots(choice: &'static str, usual: &str) -> Vec<Prefix> {
    match variable(choice) {
        Some(root) => vec![(root.into(), choice)],
        None => [parents_in("PATH"), vec![(usual.into(), "the usual place")]].concat(),
    }
}

/// The prefixes above the `bin` or `lib` folders that a variable lists.
fn parents_in(name: &'static str) -> Vec<Prefix> {
    let list = variable(name).unwrap_or_default();
    env::split_paths(&list).filter_map(|dir| Some((dir.parent()?.into(), name))).collect()
}

fn runtime_dir(prefixes: &[Prefix], name: &str) -> Result<PathBuf> {
    let dirs = ["lib", "lib64", &format!("lib/{ARCH}-linux-gnu")];
    let files = dirs.map(|dir| format!("{dir}/lib{name}.so"));
    let Found { file, source, .. } = first(prefixes, &files, Cause::LinkLibraryNotFound)?;
    decided("RUNTIME", file.display(), source);
    Ok(file.parent().unwrap_or(&file).into())
}

/// One of `files`, under the first prefix that has one. A failure lists each prefix.
fn first(prefixes: &[Prefix], files: &[impl AsRef<str>], cause: Cause) -> Result<Found> {
    let files: Vec<&str> = files.iter().map(AsRef::as_ref).collect();
    let mut missing = Failure::unavailable(format!("found no {}", files.join(" or ")));
    for (prefix, source) in prefixes {
        if let Some(file) = files.iter().map(|file| prefix.join(file)).find(|path| path.is_file()) {
            return Ok(Found { file, prefix: prefix.clone(), source });
        }
        missing = missing.detail(format!("tried {} ({source})", prefix.display()));
    }
    Err(missing.because(cause))
}
