//! An installed toolkit, as its programs see it.

use std::{
    env::consts::ARCH,
    fs,
    path::{Path, PathBuf},
};

use causes::{Failure, Result};

/// The file that marks a toolkit's top folder, and tells it from a real one.
pub(crate) const MARKER: &str = "SIMULATED";
/// A symbolic link to the clang that does the compiling.
pub(crate) const CLANG_LINK: &str = "libexec/clang";
/// A script that runs that clang with more flags, if it needs any.
pub(crate) const CLANG_WRAPPER: &str = "libexec/clang-wrapper";
/// Holds a ROCm's release, as in a real one.
pub(crate) const ROCM_RELEASE_FILE: &str = ".info/version";

/// Each ROCm release, with the version of its HIP and of its compiler.
pub(crate) const ROCMS: [Rocm; 2] = [
    Rocm { release: "6.4.3", hip: [6, 4, 43484], clang: "19.0.0git", rccl: "2.22.3" },
    Rocm { release: "7.0.2", hip: [7, 0, 51831], clang: "20.0.0git", rccl: "2.26.6" },
];
pub(crate) const CUDA: [u32; 3] = [13, 0, 88];
pub(crate) const NVIDIA_DRIVER: &str = "580.95.05";
pub(crate) const NCCL: &str = "2.28.3";
pub(crate) const CRAY_COMPILER: &str = "20.0.0";

/// What every `--version` says.
pub(crate) const NOTICE: &str = "a simulation: GPU code runs on the CPU";

#[derive(Clone, Copy)]
pub(crate) struct Rocm {
    pub(crate) release: &'static str,
    pub(crate) hip: [u32; 3],
    pub(crate) clang: &'static str,
    pub(crate) rccl: &'static str,
}

impl Rocm {
    pub(crate) fn hip_version(self) -> String {
        self.hip.map(|part| part.to_string()).join(".")
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Toolkit {
    pub(crate) root: PathBuf,
}

impl Toolkit {
    /// The simulated toolkit that `path` is in.
    pub(crate) fn containing(path: &Path) -> Option<Self> {
        let root = path.ancestors().find(|folder| folder.join(MARKER).is_file())?;
        Some(Self { root: root.into() })
    }

    /// A path in the toolkit, for use in a flag.
    pub(crate) fn path(&self, relative: &str) -> String {
        self.root.join(relative).display().to_string()
    }

    pub(crate) fn clang(&self) -> Result<PathBuf> {
        let link = self.root.join(CLANG_LINK);
        // clang finds its own headers from the path that it is started by.
        let clang = fs::canonicalize(&link).map_err(|_| {
            let clang = fs::read_link(&link).unwrap_or(link);
            Failure::unavailable(format!("the simulator needs {}, which is gone", clang.display()))
                .fix("install clang again, or run scripts/build-simulator to look for another")
        })?;
        let wrapper = self.root.join(CLANG_WRAPPER);
        Ok(if wrapper.exists() { wrapper } else { clang })
    }

    /// Which ROCm this is.
    pub(crate) fn rocm(&self) -> Result<Rocm> {
        let release = files::read_text(&self.root.join(ROCM_RELEASE_FILE))?;
        ROCMS.into_iter().find(|rocm| rocm.release == release.trim()).ok_or_else(|| {
            Failure::new(format!("the simulator has no ROCm {}", release.trim()))
                .fix("run scripts/build-simulator")
        })
    }
}

/// The folder in which CUDA keeps this machine's headers and libraries.
pub(crate) fn cuda_target_folder() -> String {
    format!("targets/{}-linux", if ARCH == "aarch64" { "sbsa" } else { ARCH })
}
