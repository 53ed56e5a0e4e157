//! Prepares what a cluster needs from outside, and makes the command that logs in to it.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use causes::{Context, Failure, Result};
use runner::{Course, Installable, Reporter, Requirements, Setting, Simulator};
use toolkits::{Env, Vendor};

use crate::{Tool, check_namespaces};

/// Set on the cluster, to the folder of its modules and compilers.
const SOFTWARE: &str = "BOOTCAMP_PRACTICE";

/// The programs that the lessons' builds call. Cray MPICH is found through `pkg-config`.
const BUILD_TOOLS: [(&str, Installable); 4] = [
    ("g++", Installable::Cxx),
    ("cmake", Installable::Cmake),
    ("make", Installable::Cmake),
    ("pkg-config", Installable::PkgConfig),
];

/// A practice cluster that has not started yet.
#[derive(Debug)]
pub struct Cluster<'a> {
    root: &'a Path,
    target: &'a Path,
    env: &'a Env,
    vendor: Vendor,
}

impl<'a> Cluster<'a> {
    /// Fails if no cluster can run here, before any time is spent on installing or building.
    pub fn new(course: &'a Course, env: &'a Env, vendor: Vendor) -> Result<Self> {
        let Course::Checkout { root, target } = course else {
            return Err(Failure::unavailable("a pack does not hold the practice cluster")
                .fix("run this in a copy of the course"));
        };
        if env.get(SOFTWARE).is_some() {
            return Err(Failure::usage("this shell is on the practice cluster already")
                .fix("type exit, or open another terminal"));
        }
        check_namespaces(env)?;
        Ok(Self { root, target, env, vendor })
    }

    /// What `scripts/install` must install. That includes all that the steps are built with, as
    /// nothing can be installed from the cluster.
    pub fn to_install(&self, setting: &Setting) -> Vec<Installable> {
        let mut of_builds = Requirements::default();
        (of_builds.rust, of_builds.bindgen, of_builds.clang) = (true, true, true);
        let mut missing = of_builds.to_install(setting);

        let mut tools = self.required_tools().to_vec();
        if self.vendor == Vendor::Nvidia && has_conda(self.env) {
            tools.push(Tool::CudaAwareOpenMpi);
        }
        tools.retain(|tool| tool.find(self.env).is_err());
        missing.extend(tools.into_iter().map(Tool::installable));
        for (program, installable) in BUILD_TOOLS {
            if self.env.which(program).is_none() {
                missing.push(installable);
            }
        }
        missing
    }

    /// Lays out the modules, and returns the command that starts the cluster and opens a shell on
    /// its login node. Arguments that are added to it are run there in place of the shell.
    pub fn prepare(&self, simulator: &Simulator, reporter: &dyn Reporter) -> Result<Command> {
        for tool in self.required_tools() {
            tool.find(self.env)?;
        }
        if self.vendor == Vendor::Nvidia && Tool::CudaAwareOpenMpi.find(self.env).is_err() {
            reporter.note(
                "The module openmpi/cuda is missing. It comes from conda-forge, which needs micromamba.",
            );
        }
        self.download_crates(reporter);
        let software = self.make_software(simulator)?;

        let mut login = self.script("slurm/start");
        login.args(["--vendor", self.vendor_name(), "bash"]).arg(self.own_file("login/shell"));
        login.env(SOFTWARE, software).env("CARGO_NET_OFFLINE", "true");
        Ok(login)
    }

    fn required_tools(&self) -> [Tool; 3] {
        let mpi = match self.vendor {
            Vendor::Amd => Tool::Mpich,
            Vendor::Nvidia => Tool::OpenMpi,
        };
        [Tool::Slurm, Tool::Lmod, mpi]
    }

    /// The cluster has no network. If this fails it still serves for C, C++, HIP and CUDA.
    fn download_crates(&self, reporter: &dyn Reporter) {
        let host = self.env.output("rustc", &["--print", "host-tuple"]).unwrap_or_default();
        let fetch = |flags: &[&str]| {
            let mut cargo = self.env.command("cargo");
            cargo.args(["fetch", "--locked", "--target", host.trim()]).args(flags);
            let output = cargo.current_dir(self.root).stdin(Stdio::null()).output();
            output.is_ok_and(|output| output.status.success())
        };
        if fetch(&["--offline"]) {
            return;
        }
        reporter.note("Downloading the course's crates, as the practice cluster has no network.");
        if !fetch(&[]) {
            reporter.note("That failed, so the Rust steps may not build. `cargo fetch` shows why.");
        }
    }

    fn make_software(&self, simulator: &Simulator) -> Result<PathBuf> {
        let folder = self.software_folder().join(self.vendor_name());
        let mut script = self.script("make-software");
        script.arg(self.vendor_name()).arg(simulator.folder()).arg(&folder);
        let output = script.stdin(Stdio::null()).output().context("cannot start bash")?;
        if !output.status.success() {
            return Err(Failure::unavailable("cannot lay out the practice cluster's modules")
                .detail(String::from_utf8_lossy(&output.stderr).trim())
                .fix(
                    "if the folder is at fault, set BOOTCAMP_CACHE to one that you can write in",
                ));
        }
        Ok(folder)
    }

    /// Wrappers print this path among unquoted flags, so a course whose own has a space uses the cache.
    fn software_folder(&self) -> PathBuf {
        let target = self.target.to_string_lossy();
        match runner::tools_folder(self.env) {
            Some(tools) if runner::quote(&target) != target => {
                let mut hasher = DefaultHasher::new();
                target.hash(&mut hasher);
                tools.join(format!("practice-{:x}", hasher.finish()))
            }
            _ => self.target.join("practice"),
        }
    }

    fn vendor_name(&self) -> &'static str {
        match self.vendor {
            Vendor::Amd => "amd",
            Vendor::Nvidia => "nvidia",
        }
    }

    fn own_file(&self, name: &str) -> PathBuf {
        self.root.join("crates/practice").join(name)
    }

    /// A script that came out of a zip file may have lost its permission to execute.
    fn script(&self, name: &str) -> Command {
        let mut bash = self.env.command("bash");
        bash.arg(self.own_file(name));
        bash
    }
}

/// Whether `scripts/install` can install from conda-forge.
fn has_conda(env: &Env) -> bool {
    ["micromamba", "mamba", "conda"].iter().any(|program| env.which(program).is_some())
        || ["MAMBA_EXE", "CONDA_EXE"].iter().any(|name| env.get(name).is_some())
}
