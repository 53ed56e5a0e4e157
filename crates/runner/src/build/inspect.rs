//! Learns from a user's binary which MPI it really loads, and whether it uses a GPU.

use std::{ffi::OsStr, fs, path::Path};

use linkage::{Inspector, Report};
use toolkits::{Env, MpiKind};

use crate::{Program, Setting, binary::Binary};

/// Describes the file at `path`, as it would load in `env`. A script links nothing.
pub(super) fn binary(path: &Path, env: &Env) -> Binary {
    let mut binary = Binary { path: path.into(), ..Binary::default() };
    let Ok(report) = Inspector::new(env.clone()).inspect(path) else { return binary };
    binary.backend = report.backend();
    binary.simulated = report.is_for_simulator();
    binary.has_real_gpu_code = !binary.simulated && !report.gpu_archs().is_empty();
    binary.links_collectives = report.uses_collectives();
    binary.links_gtl = report.loads_gtl();
    if let Some(library) = report.mpi_library() {
        binary.links_mpi = true;
        let file = library.path().and_then(|file| fs::canonicalize(file).ok());
        // A library that is missing on this node still has a name to go by.
        let kind = MpiKind::of_library(file.as_deref().unwrap_or(Path::new(&*library.name())));
        binary.mpi = Some(kind);
        binary.mpi_version = open_mpi_release(&report).filter(|_| kind == MpiKind::OpenMpi);
        binary.mpirun = file.and_then(|file| toolkits::launcher_for_library(env, &file, kind));
    }
    binary
}

/// Like [`binary`]. For a command such as `valgrind ./heat`, the MPI and the GPU are `heat`'s.
pub(super) fn with_wrapped_program(program: &Program, path: &Path, setting: &Setting) -> Binary {
    let env = program.loader_env(setting);
    let is_parallel = |binary: &Binary| binary.links_mpi || binary.backend.is_some();
    let own = binary(path, &env);
    if is_parallel(&own) {
        return own;
    }
    // A launcher among the arguments, or as the command, starts the ranks itself.
    let argv = || [path.as_os_str()].into_iter().chain(program.arguments.iter().map(AsRef::as_ref));
    let files = argv().skip(1).filter_map(|word| word.to_str().filter(|word| word.contains('/')));
    let wrapped =
        files.filter_map(|word| env.which(word)).map(|file| binary(&file, &env)).find(is_parallel);
    match wrapped.filter(|_| !argv().any(is_launcher)) {
        Some(wrapped) => {
            Binary { wrapped: Some(wrapped.path.clone()), path: path.into(), ..wrapped }
        }
        None => own,
    }
}

pub(crate) fn is_launcher(word: &OsStr) -> bool {
    let name = files::name_of(word.as_ref());
    ["mpirun", "mpiexec", "srun", "flux"].contains(&name.split('.').next().unwrap_or_default())
}

/// Open MPI 5 replaced its runtime library, ORTE.
fn open_mpi_release(report: &Report) -> Option<String> {
    let has_orte =
        report.libraries().iter().any(|library| library.name().starts_with("libopen-rte"));
    has_orte.then(|| "4".into())
}
