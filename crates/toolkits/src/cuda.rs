use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::{Cause, Result};

use crate::{
    Env, Found,
    search::{Search, USUAL, defined, versioned},
};

/// A CUDA toolkit. The driver is another thing, and a build does not need it.
#[derive(Clone, Debug)]
pub struct Cuda {
    /// Its compiler.
    pub nvcc: Found,
    /// The folder above `bin`.
    pub root: PathBuf,
    /// Such as `13.0`.
    pub version: String,
    /// The folder of `cuda.h`.
    pub include_dir: PathBuf,
    /// The folder of `libcudart.so`.
    pub lib_dir: PathBuf,
}

impl Cuda {
    /// Looks in `CUDA_HOME` and its synonyms, then on `PATH`, then in the usual places.
    pub fn find(env: &Env) -> Result<Self> {
        let nvcc = Search::new(env, &["bin/nvcc"])
            .choice("CUDA_HOME")
            .variable("CUDA_PATH")
            .variable("CUDA_ROOT")
            .on_path("nvcc")
            .under(USUAL, ["/usr/local/cuda", "/opt/cuda"])
            .under(USUAL, versioned("/usr/local", "cuda-"))
            .or_fail("CUDA toolkit (nvcc)", Cause::GpuCompilerNotFound)?;
        let compiler = fs::canonicalize(&nvcc.path).unwrap_or(nvcc.path.clone());
        let root = compiler.ancestors().nth(2).unwrap_or(Path::new("/")).to_owned();

        // conda keeps the files in `targets`, and NVIDIA's HPC SDK keeps them beside its compilers.
        let mut prefixes = versioned(root.join("targets"), "");
        prefixes.extend([root.clone(), root.with_file_name("cuda")]);
        let header = Search::new(env, &["include/cuda.h"])
            .under("the toolkit", &prefixes)
            .or_fail("cuda.h", Cause::GpuHeaderMissing)?;
        let runtime = Search::library(env, "libcudart.so")
            .under("the toolkit", &prefixes)
            .or_fail("libcudart.so", Cause::LinkLibraryNotFound)?;

        let text = fs::read_to_string(&header.path).unwrap_or_default();
        let number = defined(&text, "CUDA_VERSION").and_then(|number| number.parse::<u32>().ok());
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

    /// The folder of the stub `libcuda.so`, which lets a machine with no driver link. Never for an rpath.
    pub fn stubs_dir(&self) -> PathBuf {
        self.lib_dir.join("stubs")
    }
}
