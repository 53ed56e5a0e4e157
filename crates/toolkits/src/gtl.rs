use std::path::PathBuf;

use causes::{Cause, Result};

use crate::{Archs, Env, Mpi, Vendor, search::Search, words};

/// Cray's GPU Transport Layer: the library through which Cray MPICH reaches GPU memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gtl {
    /// The folders for `-L`.
    pub dirs: Vec<PathBuf>,
    /// The names for `-l`.
    pub libs: Vec<String>,
    /// The rule that found it.
    pub found_by: String,
}

impl Gtl {
    /// The two variables in which the cray-mpich module keeps the `-L` and `-l` flags for a GPU.
    pub fn variables(arch: &str) -> [String; 2] {
        let processor = arch.split(':').next().unwrap_or(arch);
        let suffix = match processor.split_once('_') {
            Some((_, number)) => format!("nvidia{}", number.trim_end_matches(['a', 'f'])),
            None => format!("amd_{processor}"),
        };
        ["DIR", "LIBS"].map(|part| format!("PE_MPICH_GTL_{part}_{suffix}"))
    }

    /// Takes the module's variables for one of `archs`, or else looks beside the MPI.
    pub fn find(env: &Env, mpi: &Mpi, archs: &Archs) -> Result<Self> {
        let variables: Vec<[String; 2]> =
            archs.names().iter().map(|arch| Self::variables(arch)).collect();
        for [dir, libs] in &variables {
            if let (Some(dir_flags), Some(lib_flags)) = (env.get(dir), env.get(libs)) {
                let flags = words::split(&format!("{dir_flags} {lib_flags}"));
                let (dirs, names) = (words::values(&flags, "-L"), words::values(&flags, "-l"));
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
            .variable("CRAY_MPICH_ROOTDIR")
            .under("beside the MPI", above_mpi)
            .or_fail(&format!("lib{name}.so, which Cray MPICH needs for GPU buffers"), Cause::CrayGtlNotLinked)
            .map_err(|missing| {
                missing
                    .detail(format!("tried {}, which are not set", variables.concat().join(", ")))
                    .fix("load a cray-mpich module that supports this GPU, or set those variables to GTL's -L and -l flags")
            })?;
        Ok(Self { dirs: vec![library.dir().into()], libs: vec![name.into()], found_by: library.by })
    }
}
