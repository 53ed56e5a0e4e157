//! Finds HIP's headers, for the build scripts that generate bindings from them.

use std::path::PathBuf;

use causes::Result;
use toolkits::{Backend, Cuda, Env, Rocm, Vendor};

/// How C code, and so bindgen, reads the HIP headers on this machine.
#[derive(Debug)]
pub struct HipPlatform {
    /// AMD, or NVIDIA with `HIP_PLATFORM=nvidia`.
    pub vendor: Vendor,
    /// Compiler flags: the `-D` that picks the platform, and the include paths.
    pub flags: Vec<String>,
    /// `hip_runtime_api.h`.
    pub header: PathBuf,
    /// The environment variables to set before bindgen runs, so that it finds libclang.
    pub bindgen_variables: Vec<(&'static str, PathBuf)>,
}

impl HipPlatform {
    /// Finds the headers, and a libclang to read them with.
    pub fn find(env: &Env) -> Result<Self> {
        let include_dir = Rocm::find(env)?.include_dir();
        let bindgen_variables = toolkits::bindgen_variables(env)?;
        let vendor = Backend::Hip.vendor(env).unwrap_or(Vendor::Amd);
        let mut flags =
            vec![format!("-D__HIP_PLATFORM_{vendor}__"), format!("-I{}", include_dir.display())];
        if vendor == Vendor::Nvidia {
            flags.push(format!("-I{}", Cuda::find(env)?.include_dir.display()));
            // HIP 5.7's headers leave out two `int`s, and wrap calls that CUDA has deprecated.
            flags.extend(["-Wno-implicit-int".into(), "-w".into()]);
        }
        let header = include_dir.join("hip/hip_runtime_api.h");
        println!("cargo::rerun-if-changed={}", header.display());
        Ok(Self { vendor, flags, header, bindgen_variables })
    }
}
