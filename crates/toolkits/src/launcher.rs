//! Finds the `mpirun` that belongs to an MPI. The first one on `PATH` often belongs to another.

use std::{
    fs, iter,
    path::{Path, PathBuf},
};

use crate::{Env, MpiKind, env::is_executable};

const NAMES: [&str; 2] = ["mpirun", "mpiexec"];

/// The launcher installed next to a compiler wrapper.
///
/// Debian's `mpicc` is a symlink to `mpicc.openmpi` or `mpicc.mpich`, and the matching launcher has
/// the same suffix. The plain `mpirun` is a separate alternative that may point to the other MPI,
/// so the last match along the chain of symlinks wins.
pub(crate) fn beside_wrapper(env: &Env, wrapper: &Path, kind: MpiKind) -> Option<PathBuf> {
    const MAX_LINKS: usize = 40;
    let links = iter::successors(Some(wrapper.to_owned()), |path| {
        Some(path.parent()?.join(fs::read_link(path).ok()?))
    });
    let launchers = links.take(MAX_LINKS).filter_map(|path| {
        let suffix = path.file_name()?.to_str()?.strip_prefix("mpicc")?;
        NAMES
            .iter()
            .map(|name| path.with_file_name(format!("{name}{suffix}")))
            .find(|path| is_usable(env, path, kind))
    });
    launchers.last()
}

/// The launcher that was installed with an MPI's library, or else one of its kind on `PATH`.
pub fn launcher_for_library(env: &Env, library: &Path, kind: MpiKind) -> Option<PathBuf> {
    // The library may be several folders below its prefix, as in Intel's `lib/release`.
    let bins = library.ancestors().skip(2).take(4).map(|prefix| prefix.join("bin"));
    launcher_in(env, &Vec::from_iter(bins.chain(env.paths("PATH"))), kind)
}

/// The first launcher on `PATH` that can start this kind of MPI.
pub fn launcher_on_path(env: &Env, kind: MpiKind) -> Option<PathBuf> {
    launcher_in(env, &env.paths("PATH"), kind)
}

/// The first launcher in `dirs` that can start this kind of MPI.
pub(crate) fn launcher_in(env: &Env, dirs: &[PathBuf], kind: MpiKind) -> Option<PathBuf> {
    let wanted = match kind {
        MpiKind::Mvapich => MpiKind::Mpich, // it ships MPICH's launcher, Hydra
        MpiKind::CrayMpich => return None,
        kind => kind,
    };
    let names = ["".into(), format!(".{}", wanted.id())]
        .map(|suffix: String| NAMES.map(|name| format!("{name}{suffix}")));
    let mut paths =
        dirs.iter().flat_map(|dir| names.as_flattened().iter().map(|name| dir.join(name)));
    paths.find(|path| is_usable(env, path, kind) && launcher_kind(env, path) == wanted)
}

/// Intel's `mpirun` is a script that starts the first `mpiexec.hydra` on `PATH`. Unless Intel's
/// module is loaded, that is missing or belongs to another MPI. Intel's `mpiexec` always works.
fn is_usable(env: &Env, launcher: &Path, kind: MpiKind) -> bool {
    const HYDRA: &str = "mpiexec.hydra";
    let starts_own_hydra = || {
        let on_path = env.which(HYDRA).and_then(|hydra| fs::canonicalize(hydra).ok());
        on_path == fs::canonicalize(launcher.with_file_name(HYDRA)).ok()
    };
    let is_intel_script = kind == MpiKind::IntelMpi && launcher.ends_with("mpirun");
    is_executable(launcher) && (!is_intel_script || starts_own_hydra())
}

/// The MPI that a launcher belongs to, according to its `--version`.
pub fn launcher_kind(env: &Env, launcher: &Path) -> MpiKind {
    let banner = env.output(launcher, &["--version"]).unwrap_or_default();
    if banner.contains("HYDRA") {
        MpiKind::Mpich
    } else if banner.contains("OpenRTE") {
        MpiKind::OpenMpi
    } else {
        MpiKind::of_banner(&banner)
    }
}
