//! The real software that the cluster is made of, and where it is found.

use std::path::PathBuf;

use causes::{Failure, Result};
use runner::Installable;
use toolkits::Env;

/// A real program that the cluster uses: Debian's, or the one that was installed from conda-forge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// Slurm's daemons and commands, and MUNGE.
    Slurm,
    /// Lmod.
    Lmod,
    /// The MPICH that the stand-in for Cray's is made from.
    Mpich,
    /// Any Open MPI.
    OpenMpi,
    /// An Open MPI that was built with CUDA support, which Debian's was not.
    CudaAwareOpenMpi,
}

impl Tool {
    /// The file that stands for it: `slurmctld`, Lmod's `init/bash`, or the MPI's `mpicc`.
    ///
    /// This crate's `common.sh` looks in the same places.
    pub fn find(self, env: &Env) -> Result<PathBuf> {
        let (of_debian, of_conda) = match self {
            Self::Slurm => (Some("/usr/sbin/slurmctld".into()), "slurm/bin/slurmctld"),
            Self::Lmod => {
                (Some("/usr/share/lmod/lmod/init/bash".into()), "lmod/lmod/lmod/init/bash")
            }
            Self::Mpich => (env.which("mpicc.mpich"), "mpi/bin/mpicc"),
            Self::OpenMpi => (env.which("mpicc.openmpi"), "cuda-openmpi/bin/mpicc"),
            Self::CudaAwareOpenMpi => (None, "cuda-openmpi/bin/mpicc"),
        };
        let of_conda = runner::tools_folder(env).map(|tools| tools.join(of_conda));
        let mut candidates = [env.path(self.variable()), of_debian, of_conda].into_iter().flatten();
        candidates.find(|file| file.is_file()).ok_or_else(|| {
            Failure::unavailable(format!("found no {}", self.title()))
                .fix(format!("scripts/install {}", self.installable().name()))
        })
    }

    /// The environment variable that names that file, where this crate's scripts would not find it.
    pub fn variable(self) -> &'static str {
        match self {
            Self::Slurm => "BOOTCAMP_SLURMCTLD",
            Self::Lmod => "LMOD_INIT",
            Self::Mpich => "BOOTCAMP_MPICH",
            Self::OpenMpi => "BOOTCAMP_OPENMPI",
            Self::CudaAwareOpenMpi => "BOOTCAMP_CUDA_OPENMPI",
        }
    }

    /// What to ask `scripts/install` for.
    pub fn installable(self) -> Installable {
        match self {
            Self::Slurm => Installable::Slurm,
            Self::Lmod => Installable::Lmod,
            Self::Mpich => Installable::Mpich,
            Self::OpenMpi => Installable::OpenMpi,
            Self::CudaAwareOpenMpi => Installable::CudaAwareOpenMpi,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Slurm => "Slurm",
            Self::Lmod => "Lmod",
            Self::Mpich => "MPICH",
            Self::OpenMpi => "Open MPI",
            Self::CudaAwareOpenMpi => "GPU-aware Open MPI",
        }
    }
}
