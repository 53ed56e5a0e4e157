//! Finds the CUDA toolkit.

use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::{Cause, Result};

use crate::{
    Env, Found,
    search::{STANDARD_LOCATION, Search, macro_value, newest_first},
};

/// A CUDA toolkit. The driver is installed separately, and a build does not need it.
#[derive(Clone, Debug)]
pub struct Cuda {
    /// Its compiler.
    pub nvcc: Found,
    /// The folder above `bin`.
    pub root: PathBuf,
    /// The toolkit's version, such as `13.0`.
    pub version: String,
    /// The folder of `cuda.h`.
    pub include_dir: PathBuf,
    /// The folder of `libcudart.so`.
    pub lib_dir: PathBuf,
}

impl Cuda {
    /// Searches `CUDA_HOME`, `CUDA_PATH` and `CUDA_ROOT`, then `PATH`, then the standard locations.
    pub fn find(env: &Env) -> Result<Self> {
        let nvcc = Search::new(env, &["bin/nvcc"])
            .user_choice("CUDA_HOME")
            .env_var("CUDA_PATH")
            .env_var("CUDA_ROOT")
            .on_path("nvcc")
            .under(STANDARD_LOCATION, ["/usr/local/cuda", "/opt/cuda"])
            .under(STANDARD_LOCATION, newest_first("/usr/local", "cuda-"))
            .or_not_found("CUDA toolkit (nvcc)", Cause::GpuCompilerNotFound)?;
        let compiler = fs::canonicalize(&nvcc.path).unwrap_or(nvcc.path.clone());
        let root = compiler.ancestors().nth(2).unwrap_or(Path::new("/")).to_owned();

        // conda keeps headers and libraries under `targets`. NVIDIA's HPC SDK keeps them in a
        // `cuda` folder next to its compilers.
        let mut prefixes = newest_first(root.join("targets"), "");
        prefixes.extend([root.clone(), root.with_file_name("cuda")]);
        let header = Search::new(env, &["include/cuda.h"])
            .under("the toolkit", &prefixes)
            .or_not_found("cuda.h", Cause::GpuHeaderMissing)?;
        let runtime = Search::library(env, "libcudart.so")
            .under("the toolkit", &prefixes)
            .or_not_found("libcudart.so", Cause::LinkLibraryNotFound)?;

        let text = fs::read_to_string(&header.path).unwrap_or_default();
        let number =
            macro_value(&text, "CUDA_VERSION").and_then(|number| number.parse::<u32>().ok());
        let version =
            number.map_or("unknown".into(), |n| format!("{}.{}", n / 1000, n % 1000 / 10));
        Ok(Self {
            nvcc,
            root,
            version,
            include_dir: header.dir().into(),
            lib_dir: runtime.dir().into(),
        })
    }

    /// The folder of the stub `libcuda.so`, which lets a program link on a machine with no driver.
    /// Never put it in an rpath: every call into the stub fails.
    pub fn stubs_dir(&self) -> PathBuf {
        self.lib_dir.join("stubs")
    }
}
