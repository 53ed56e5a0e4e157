//! Learns from a user's binary which MPI it really loads, and whether it uses a GPU.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use linkage::{Inspector, Report};
use memchr::memmem;
use toolkits::{Env, MpiKind};

use crate::{Program, Setting, binary::Binary};

/// What each MPI's `MPI_Get_library_version` holds. MPICH's relatives may name MPICH too.
const BANNERS: [(&str, MpiKind); 5] = [
    ("Open MPI v", MpiKind::OpenMpi),
    ("CRAY MPICH", MpiKind::CrayMpich),
    ("MVAPICH", MpiKind::Mvapich),
    ("Intel(R) MPI Library", MpiKind::IntelMpi),
    ("MPICH Version", MpiKind::Mpich),
];

/// Describes the file at `path`, as it would load in `env`. A script links nothing.
pub(super) fn binary(path: &Path, env: &Env) -> Binary {
    let mut binary = Binary { path: path.into(), ..Binary::default() };
    let Ok(report) = Inspector::new(env.clone()).inspect(path) else { return binary };
    binary.backend = report.backend();
    binary.links_collectives = report.uses_collectives();
    if let Some(library) = report.mpi_library() {
        binary.links_mpi = true;
        let file = library.path().and_then(|file| fs::canonicalize(file).ok());
        let kind =
            file.as_deref().and_then(kind_in).unwrap_or_else(|| kind_by_name(&library.name()));
        binary.mpi = Some(kind);
        binary.mpi_version = open_mpi_release(&report).filter(|_| kind == MpiKind::OpenMpi);
        binary.mpirun = file.and_then(|file| launcher_beside(&file, kind, env));
    }
    binary
}

/// Like [`binary`]. For a command such as `valgrind ./heat`, the MPI and the GPU are `heat`'s.
pub(super) fn with_wrapped_program(program: &Program, path: &Path, setting: &Setting) -> Binary {
    let mut env = setting.env.clone();
    program.library_path(setting).into_iter().for_each(|list| env.set("LD_LIBRARY_PATH", list));
    let is_parallel = |binary: &Binary| binary.links_mpi || binary.backend.is_some();
    let own = binary(path, &env);
    if is_parallel(&own) {
        return own;
    }
    // A launcher among the arguments, or as the command, starts the ranks itself.
    let argv = || [path.as_os_str()].into_iter().chain(program.arguments.iter().map(AsRef::as_ref));
    let is_launcher = |word: &std::ffi::OsStr| {
        let name = files::name_of(word.as_ref());
        ["mpirun", "mpiexec", "srun", "flux"].contains(&name.split('.').next().unwrap_or_default())
    };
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

/// File names do not tell: Intel MPI, MVAPICH and MPICH all call their library `libmpi.so.12`.
fn kind_in(library: &Path) -> Option<MpiKind> {
    let bytes = fs::read(library).ok()?;
    let holds = |banner: &str| memmem::find(&bytes, banner.as_bytes()).is_some();
    BANNERS.into_iter().find(|(banner, _)| holds(banner)).map(|(_, kind)| kind)
}

/// A guess for a library that is missing on this node.
fn kind_by_name(soname: &str) -> MpiKind {
    match soname {
        "libmpi.so.40" => MpiKind::OpenMpi,
        "libmpi.so.12" | "libmpich.so.12" => MpiKind::Mpich,
        _ => MpiKind::Other,
    }
}

/// Open MPI 5 replaced its runtime library, ORTE.
fn open_mpi_release(report: &Report) -> Option<String> {
    let has_orte =
        report.libraries().iter().any(|library| library.name().starts_with("libopen-rte"));
    has_orte.then(|| "4".into())
}

/// The launcher that was installed with `library`: in the nearest `bin` above it that has one.
fn launcher_beside(library: &Path, kind: MpiKind, env: &Env) -> Option<PathBuf> {
    let bins = library.ancestors().skip(2).take(4).map(|prefix| prefix.join("bin"));
    let mut env = env.clone();
    env.set("PATH", env::join_paths(bins.chain(env.paths("PATH"))).ok()?);
    toolkits::launcher_on_path(&env, kind)
}
