//! Finds Cray's GTL library.

use std::path::PathBuf;

use causes::{Cause, Failure, Result};

use crate::{Archs, Env, Mpi, Vendor, flags::values_of, search::Search};

/// Cray's GPU Transport Layer: the library through which Cray MPICH reaches GPU memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gtl {
    /// The folders for `-L`.
    pub dirs: Vec<PathBuf>,
    /// The names for `-l`.
    pub libs: Vec<String>,
    /// What led to it: an environment variable's name, or `beside the MPI`.
    pub found_by: String,
}

impl Gtl {
    /// The names of the two environment variables in which the cray-mpich module stores GTL's `-L`
    /// and `-l` flags for an architecture.
    pub fn variables(arch: &str) -> [String; 2] {
        let processor = arch.split(':').next().unwrap_or(arch);
        let suffix = match processor.split_once('_') {
            Some((_, number)) => format!("nvidia{}", number.trim_end_matches(['a', 'f'])),
            None => format!("amd_{processor}"),
        };
        ["DIR", "LIBS"].map(|part| format!("PE_MPICH_GTL_{part}_{suffix}"))
    }

    /// Uses the module's environment variables for one of `archs`, or else searches next to the
    /// MPI.
    pub fn find(env: &Env, mpi: &Mpi, archs: &Archs) -> Result<Self> {
        let variables: Vec<[String; 2]> =
            archs.names().iter().map(|arch| Self::variables(arch)).collect();
        for [dir, libs] in &variables {
            if let (Some(dir_flags), Some(lib_flags)) = (env.get(dir), env.get(libs)) {
                let flags = shlex::split(&format!("{dir_flags} {lib_flags}")).ok_or_else(|| {
                    Failure::usage(format!("{dir} or {libs} has an unclosed quote"))
                        .fix("correct its value, or load the cray-mpich module again")
                })?;
                let (dirs, names) = (values_of(&flags, "-L"), values_of(&flags, "-l"));
                return Ok(Self { dirs, libs: names, found_by: libs.clone() });
            }
        }

        let name = match archs.vendor() {
            Vendor::Amd => "mpi_gtl_hsa",
            Vendor::Nvidia => "mpi_gtl_cuda",
        };
        // The MPI is in VERSION/ofi/COMPILER/RELEASE/lib, and GTL in VERSION/gtl/lib.
        let above_mpi = mpi.lib_dirs.iter().flat_map(|dir| dir.ancestors().take(5));
        let library = Search::new(env, &[format!("gtl/lib/lib{name}.so"), format!("lib{name}.so")])
            .env_var("CRAY_MPICH_ROOTDIR")
            .under("beside the MPI", above_mpi)
            .or_not_found(&format!("lib{name}.so, which Cray MPICH needs for GPU buffers"), Cause::CrayGtlNotLinked)
            .map_err(|missing| {
                missing
                    .detail(format!("tried {}, which are not set", variables.concat().join(", ")))
                    .fix("load a cray-mpich module that supports this GPU, or set those environment variables to GTL's -L and -l flags")
            })?;
        Ok(Self { dirs: vec![library.dir().into()], libs: vec![name.into()], found_by: library.by })
    }
}
