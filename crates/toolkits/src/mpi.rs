//! Finds the MPI that a build uses.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use causes::{Cause, Result};

use crate::{
    Env, MpiKind, Vendor,
    flags::values_of,
    identify, launcher,
    libraries::system_dirs,
    search::{macro_value, not_found},
};

/// An MPI to build against.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mpi {
    /// Which implementation it is.
    pub kind: MpiKind,
    /// The implementation's version.
    pub version: String,
    /// What led to it: an environment variable's name, or `pkg-config`.
    pub found_by: String,
    /// Its `mpicc`, or `None` if it was found through pkg-config.
    pub wrapper: Option<PathBuf>,
    /// Its `mpi.h`, with symlinks resolved.
    pub header: PathBuf,
    /// The folders of its `-L` flags.
    pub lib_dirs: Vec<PathBuf>,
    /// The names of its `-l` flags.
    pub libs: Vec<String>,
}

impl Mpi {
    /// Finds the MPI that the `mpi` crate builds against, by trying the same sources in its order.
    pub fn find(env: &Env) -> Result<Self> {
        let mut tried = Vec::new();
        let mut attempt =
            |by: &str, name: Option<&str>, describe: fn(&Env, &str) -> Option<Self>| {
                tried.push(
                    name.map_or(format!("{by}, which is not set"), |name| format!("{name} ({by})")),
                );
                Some(Self { found_by: by.into(), ..describe(env, name?)? })
            };
        let (chosen_package, chosen_wrapper) = (env.get("MPI_PKG_CONFIG"), env.get("MPICC"));
        let cray_package =
            env.get("CRAY_MPICH_DIR").map(|dir| format!("{dir}/lib/pkgconfig/mpich.pc"));

        let mut found = attempt("MPI_PKG_CONFIG", chosen_package, Self::of_package);
        if chosen_package.is_none() {
            found = found
                .or_else(|| attempt("CRAY_MPICH_DIR", cray_package.as_deref(), Self::of_package))
                .or_else(|| attempt("MPICC", chosen_wrapper, Self::of_wrapper));
        }
        // If the user chose an MPI and it does not work, fail instead of falling back to another.
        if chosen_package.or(chosen_wrapper).is_none() {
            found = found
                .or_else(|| attempt("PATH", Some("mpicc"), Self::of_wrapper))
                .or_else(|| attempt("pkg-config", Some("mpich"), Self::of_package))
                .or_else(|| attempt("pkg-config", Some("ompi"), Self::of_package));
        }
        found.ok_or_else(|| not_found("MPI with its mpi.h", Cause::MpiNotFoundByBuild, &tried))
    }

    /// The MPI behind a compiler wrapper, given by name or by path.
    pub fn of_wrapper(env: &Env, wrapper: &str) -> Option<Self> {
        let path = env.which(wrapper)?;
        let mpi = Self::of_flags(env, &env.output(&path, &["-show"])?)?;
        Some(Self { wrapper: Some(path), found_by: "PATH".into(), ..mpi })
    }

    fn of_package(env: &Env, package: &str) -> Option<Self> {
        Self::of_flags(env, &env.output("pkg-config", &["--cflags", "--libs", package])?)
    }

    /// Describes the MPI from the flags that `mpicc -show` or pkg-config printed.
    fn of_flags(env: &Env, output: &str) -> Option<Self> {
        let flags = shlex::split(output)?;
        let mut include_dirs: Vec<PathBuf> = values_of(&flags, "-I");
        include_dirs.push("/usr/include".into());
        let header =
            include_dirs.iter().find_map(|dir| fs::canonicalize(dir.join("mpi.h")).ok())?;
        let (lib_dirs, libs) = (values_of(&flags, "-L"), values_of(&flags, "-l"));
        let library = core_library(&lib_dirs, &libs).and_then(|file| fs::canonicalize(file).ok());
        let (kind, version) = identify::installation(env, &header, library.as_deref());
        Some(Self { kind, version, found_by: String::new(), wrapper: None, header, lib_dirs, libs })
    }

    /// The `mpiexec` that belongs to this MPI. Cray MPICH has none: the scheduler starts its ranks.
    pub fn launcher(&self, env: &Env) -> Option<PathBuf> {
        let Some(wrapper) = &self.wrapper else {
            return launcher::launcher_on_path(env, self.kind);
        };
        launcher::beside_wrapper(env, wrapper, self.kind).or_else(|| {
            // No launcher is named after a wrapper such as `mpiicx` or `mpicc_abi`.
            let dirs = wrapper.parent().map(PathBuf::from).into_iter().chain(env.paths("PATH"));
            launcher::launcher_in(env, &Vec::from_iter(dirs), self.kind)
        })
    }

    /// The core shared library, as opposed to the Fortran and C++ bindings.
    pub fn library(&self) -> Option<PathBuf> {
        core_library(&self.lib_dirs, &self.libs)
    }

    /// Whether its headers declare support for this vendor's GPUs. Only Open MPI's headers do.
    pub fn declares_gpu_support(&self, vendor: Vendor) -> bool {
        let name = match vendor {
            Vendor::Nvidia => "cuda",
            Vendor::Amd => "rocm",
        };
        let header = self.include_dir().join(format!("openmpi/mpiext/mpiext_{name}_c.h"));
        let text = fs::read_to_string(header).unwrap_or_default();
        macro_value(&text, &format!("MPIX_{}_AWARE_SUPPORT", name.to_uppercase())) == Some("1")
    }

    /// The folder of `mpi.h`.
    pub fn include_dir(&self) -> &Path {
        self.header.parent().unwrap_or(&self.header)
    }
}

/// The last MPI library among the `-l` flags, because the bindings are listed before the core.
fn core_library(lib_dirs: &[PathBuf], libs: &[String]) -> Option<PathBuf> {
    let name = libs.iter().rfind(|name| name.starts_with("mpi") && !name.contains("gtl"))?;
    let dirs = lib_dirs.iter().cloned().chain(system_dirs());
    dirs.map(|dir| dir.join(format!("lib{name}.so"))).find(|path| path.is_file())
}

/// Identifies the installation: `Open MPI 4.1.4 (/opt/openmpi/include/mpi.h)`.
impl fmt::Display for Mpi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} ({})", self.kind, self.version, self.header.display())
    }
}
