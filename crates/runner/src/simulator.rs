//! Builds the GPU simulator on its first use, and loads its toolkits.
//!
//! The simulator installs itself as toolkits that look like ROCm and CUDA. So once their environment
//! variables are set, every search, build and launch works as it does with the real ones. This crate
//! links nothing of the simulator: `scripts/build-simulator` builds it.

use std::{
    env,
    path::{Path, PathBuf},
};

use causes::{Failure, Result};
use supervisor::Ending;
use toolkits::{Env, Vendor};

use crate::{
    Course, Installable, Requirements, Setting,
    command_line::CommandLine,
    execute::{self, Stdout},
};

/// The folder in which the simulator's toolkits are installed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Simulator {
    folder: PathBuf,
}

impl Simulator {
    /// The simulator of a course, which may not be built yet. A pack has none.
    pub fn of(course: &Course) -> Option<Self> {
        let Course::Checkout { target, .. } = course else { return None };
        Some(Self { folder: target.join("simulator") })
    }

    /// What `scripts/install` must install before [`prepare`](Self::prepare) can succeed.
    pub fn to_install(course: &Course, setting: &Setting) -> Vec<Installable> {
        let is_needed = Self::of(course).is_some_and(|simulator| !simulator.is_installed());
        if is_needed { Requirements::OF_SIMULATOR.to_install(setting) } else { Vec::new() }
    }

    /// Builds and installs the simulator, unless it is fresh. A dry run builds nothing.
    pub fn prepare(course: &Course, setting: &Setting) -> Result<Self> {
        let (Course::Checkout { root, .. }, Some(simulator)) = (course, Self::of(course)) else {
            return Err(Failure::unavailable("a pack has no sources to build the simulator from")
                .fix("run this in a copy of the course"));
        };
        if setting.request.dry_run {
            return Ok(simulator);
        }
        if !simulator.is_installed() {
            Requirements::OF_SIMULATOR.check(setting)?;
        }
        // A script that came out of a zip file may have lost its permission to execute.
        let script = CommandLine::new(["bash".into(), root.join("scripts/build-simulator")]);
        match execute::tool(setting, &script, Stdout::ToStderr)?.ending {
            Ending::Exited(status) if status.success() => Ok(simulator),
            Ending::Interrupted => Err(Failure::new("the build was interrupted")),
            _ => Err(Failure::unavailable("the simulator did not build")
                .fix("correct the first error above")),
        }
    }

    /// Whether it has been built. Its sources may have changed since.
    pub fn is_installed(&self) -> bool {
        // The toolkits stop working if their clang is removed.
        self.folder.join("installed").is_file() && self.clang().is_file()
    }

    /// The link to the clang with which its compilers compile.
    pub fn clang(&self) -> PathBuf {
        self.nvidia_driver().join("libexec/clang")
    }

    /// The folder that holds all the toolkits. They need no other file of the course.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The root of the simulated ROCm that is used by default.
    pub fn rocm(&self) -> PathBuf {
        self.folder.join("rocm-6.4.3")
    }

    /// The root of a second ROCm, whose runtime has another soname.
    pub fn newer_rocm(&self) -> PathBuf {
        self.folder.join("rocm-7.0.2")
    }

    /// The root of the simulated CUDA toolkit.
    pub fn cuda(&self) -> PathBuf {
        self.folder.join("cuda-13.0")
    }

    /// The root of the simulated NCCL.
    pub fn nccl(&self) -> PathBuf {
        self.folder.join("nccl-2.28.3")
    }

    /// The root of the simulated NVIDIA driver, with `nvidia-smi` and `libcuda.so.1`.
    pub fn nvidia_driver(&self) -> PathBuf {
        self.folder.join("nvidia-driver")
    }

    /// `env`, on a node with `gpus` simulated GPUs of `vendor` and with their toolkit loaded.
    pub fn environment(&self, env: &Env, vendor: Vendor, gpus: u32) -> Env {
        let mut loaded = env.clone();
        for (name, value) in self.variables(env, vendor, gpus) {
            loaded.set(name, value);
        }
        loaded
    }

    /// The environment variables that [`environment`](Self::environment) sets, with their values.
    pub fn variables(&self, env: &Env, vendor: Vendor, gpus: u32) -> Vec<(&'static str, String)> {
        let text = |path: PathBuf| path.to_string_lossy().into_owned();
        let mut variables = vec![("BOOTCAMP_SIMULATED_GPUS", gpus.to_string())];
        match vendor {
            Vendor::Amd => variables.push(("ROCM_PATH", text(self.rocm()))),
            Vendor::Nvidia => {
                variables.push(("CUDA_HOME", text(self.cuda())));
                variables.push(("NCCL_HOME", text(self.nccl())));
            }
        }
        if env.get("BOOTCAMP_SIMULATED_ARCH").is_some() {
            // It may name the other vendor's GPU.
            variables
                .push(("BOOTCAMP_SIMULATED_ARCH", toolkits::simulated_arch(env, vendor).into()));
        }
        // These are set only if they would otherwise bring a real toolkit into the build.
        let others = match vendor {
            Vendor::Amd => vec![
                ("HIP_PATH", text(self.rocm())),
                ("RCCL_ROOT", text(self.rocm())),
                ("HIP_PLATFORM", "amd".into()),
            ],
            Vendor::Nvidia => {
                vec![("CUDA_PATH", text(self.cuda())), ("CUDA_ROOT", text(self.cuda()))]
            }
        };
        variables.extend(others.into_iter().filter(|(name, _)| env.get(name).is_some()));
        for (name, folders) in self.search_paths(vendor) {
            let list = env::join_paths(folders.into_iter().chain(env.paths(name)));
            variables.push((name, list.unwrap_or_default().to_string_lossy().into_owned()));
        }
        variables
    }

    /// The folders that go first on each search path, and so hide those of a real toolkit.
    fn search_paths(&self, vendor: Vendor) -> [(&'static str, Vec<PathBuf>); 2] {
        let (cuda, driver) = (self.cuda(), self.nvidia_driver());
        let (programs, libraries) = match vendor {
            Vendor::Amd => (vec![self.rocm().join("bin")], vec![self.rocm().join("lib")]),
            Vendor::Nvidia => (
                vec![cuda.join("bin"), driver.join("bin")],
                vec![cuda.join("lib64"), self.nccl().join("lib"), driver.join("lib")],
            ),
        };
        [("PATH", programs), ("LD_LIBRARY_PATH", libraries)]
    }
}
