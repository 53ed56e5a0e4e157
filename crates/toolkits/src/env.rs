//! Environment variables as a value, so that a search can run in any environment.

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
};

/// The environment variables that affect a search. Swapping a module changes some of them.
#[rustfmt::skip]
pub const SEARCH_VARIABLES: &[&str] = &[
    "PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "CONDA_PREFIX", "PKG_CONFIG_PATH",
    "MPICC", "MPI_PKG_CONFIG", "CRAY_MPICH_DIR", "CRAY_MPICH_ROOTDIR", "CRAY_ACCEL_TARGET",
    "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "NVCC_CCBIN", "NCCL_HOME", "NCCL_ROOT",
    "ROCM_PATH", "HIP_PATH", "HIP_PLATFORM", "RCCL_ROOT", "LIBCLANG_PATH", "BOOTCAMP_ARCH",
];

/// A set of environment variables, such as this process's own or those after a `module load`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Env(BTreeMap<OsString, OsString>);

impl Env {
    /// This process's environment.
    pub fn current() -> Self {
        std::env::vars_os().collect()
    }

    /// The value of an environment variable. An empty value counts as unset.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.raw(name)?.to_str().filter(|value| !value.is_empty())
    }

    /// The value of an environment variable, even if it is empty or not UTF-8.
    pub fn raw(&self, name: &str) -> Option<&OsStr> {
        self.0.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    /// Sets an environment variable in this set. The process's own environment is not changed.
    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.0.insert(name.into(), value.into());
    }

    /// All names and values, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.0.iter()
    }

    /// The value of an environment variable that holds one path.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.get(name).map(PathBuf::from)
    }

    /// The folders in a colon-separated environment variable such as `PATH`.
    pub fn paths(&self, name: &str) -> Vec<PathBuf> {
        let list = self.raw(name).unwrap_or_default();
        std::env::split_paths(list).filter(|dir| !dir.as_os_str().is_empty()).collect()
    }

    /// The program that a shell would run for `name`.
    pub fn which(&self, name: &str) -> Option<PathBuf> {
        if name.contains('/') {
            return std::path::absolute(name).ok().filter(|path| is_executable(path));
        }
        self.paths("PATH").iter().map(|dir| dir.join(name)).find(|path| is_executable(path))
    }

    /// A command that runs with exactly this environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.0);
        command
    }

    /// What a program prints, if it succeeds within [`probe_timeout`](Self::probe_timeout).
    pub fn output(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Option<String> {
        let output =
            crate::output_within(self.command(program).args(args), self.probe_timeout()).ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

impl<K: Into<OsString>, V: Into<OsString>> FromIterator<(K, V)> for Env {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
