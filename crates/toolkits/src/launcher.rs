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
pub(crate) fn beside_wrapper(wrapper: &Path) -> Option<PathBuf> {
    const MAX_LINKS: usize = 40;
    let links = iter::successors(Some(wrapper.to_owned()), |path| {
        Some(path.parent()?.join(fs::read_link(path).ok()?))
    });
    let launchers = links.take(MAX_LINKS).filter_map(|path| {
        let suffix = path.file_name()?.to_str()?.strip_prefix("mpicc")?;
        NAMES
            .iter()
            .map(|name| path.with_file_name(format!("{name}{suffix}")))
            .find(|path| is_executable(path))
    });
    launchers.last()
}

/// The first launcher on `PATH` that can start this kind of MPI.
pub fn launcher_on_path(env: &Env, kind: MpiKind) -> Option<PathBuf> {
    let wanted = match kind {
        MpiKind::Mvapich => MpiKind::Mpich, // it ships MPICH's launcher, Hydra
        MpiKind::CrayMpich => return None,
        kind => kind,
    };
    let names = ["".into(), format!(".{}", wanted.id())]
        .map(|suffix: String| NAMES.map(|name| format!("{name}{suffix}")));
    let dirs = env.paths("PATH");
    let mut paths =
        dirs.iter().flat_map(|dir| names.as_flattened().iter().map(|name| dir.join(name)));
    paths.find(|path| is_executable(path) && launcher_kind(env, path) == wanted)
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
