//! Which of this machine's files a sandbox shows. A path is hidden unless an entry shows it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::arguments::Arguments;

const SYSTEM: [&str; 8] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/sys"];
/// What the loader, compilers, MPI and OpenCL read in `/etc`.
#[rustfmt::skip]
const ETC_FILES: [&str; 22] = [
    "alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "passwd", "group", "nsswitch.conf", "hosts",
    "protocols", "services", "os-release", "debian_version", "lsb-release", "redhat-release",
    "OpenCL", "openmpi", "openmpi-x86_64", "mpich", "pmix", "ucx", "libibverbs.d", "lmod",
];
/// The folders of an install prefix. The first five hold no personal data, even in a home folder.
const PREFIX_FOLDERS: [&str; 7] = ["bin", "lib", "lib64", "libexec", "include", "share", "etc"];

#[derive(Clone, Debug, PartialEq, Eq)]
enum Visibility {
    Shown,
    Hidden,
    LinkTo(PathBuf),
}

/// The visibility of a path is that of the nearest entry at or above it.
#[derive(Clone, Debug, Default)]
pub(super) struct Mounts {
    entries: BTreeMap<PathBuf, Visibility>,
    home: Option<PathBuf>,
}

impl Mounts {
    pub(super) fn of_system(home: Option<PathBuf>) -> Self {
        let mut mounts =
            Self { entries: BTreeMap::new(), home: home.filter(|home| home.parent().is_some()) };
        SYSTEM.iter().for_each(|folder| mounts.show(folder.as_ref()));
        ETC_FILES.iter().for_each(|name| mounts.show(&Path::new("/etc").join(name)));
        mounts.home.clone().inspect(|home| mounts.hide(home));
        mounts
    }

    /// Mounts only the real path, and adds a link to it. A second mount would expose its hidden parts.
    pub(super) fn show(&mut self, path: &Path) {
        let Ok(real) = path.canonicalize() else { return };
        if real != path
            && !self.shows(path)
            && path.is_absolute()
            && !path.iter().any(|part| part == "..")
        {
            self.entries.entry(path.into()).or_insert(Visibility::LinkTo(real.clone()));
        }
        self.entries.entry(real).or_insert(Visibility::Shown);
    }

    /// Shows the install that `path` is part of, such as all of an MPI for its `bin/mpicc`.
    pub(super) fn show_install_of(&mut self, path: &Path) {
        let part = path
            .ancestors()
            .find(|folder| PREFIX_FOLDERS.iter().any(|part| folder.ends_with(part)));
        let prefix = part.and_then(Path::parent);
        let is_home = |folder: &Path| {
            self.home.iter().any(|home| home == folder || home.join(".local") == folder)
        };
        match prefix {
            Some(prefix) if prefix.parent().is_none() => {}
            Some(prefix) => {
                let parts = if is_home(prefix) { &PREFIX_FOLDERS[..5] } else { &PREFIX_FOLDERS };
                parts.iter().for_each(|part| self.show(&prefix.join(part)));
            }
            None => PREFIX_FOLDERS.iter().for_each(|part| self.show(&path.join(part))),
        }
    }

    pub(super) fn hide(&mut self, path: &Path) {
        self.entries.extend(path.canonicalize().map(|real| (real, Visibility::Hidden)));
    }

    pub(super) fn is_in_home(&self, path: &Path) -> bool {
        self.home.as_ref().is_some_and(|home| path.starts_with(home))
    }

    pub(super) fn shows(&self, path: &Path) -> bool {
        let nearest = path.ancestors().find_map(|folder| self.entries.get(folder));
        nearest.is_some_and(|visibility| *visibility != Visibility::Hidden)
    }

    /// The entries directly in /tmp that are shown or lead to something shown.
    pub(super) fn in_tmp(&self) -> Vec<PathBuf> {
        let shown = self.entries.iter().filter(|(path, visibility)| {
            **visibility != Visibility::Hidden && path.starts_with("/tmp")
        });
        let mut tops: Vec<PathBuf> = shown.map(|(path, _)| path.iter().take(3).collect()).collect();
        tops.dedup();
        tops
    }

    /// The mounts as bubblewrap's options. The map is sorted, so a folder comes before its contents.
    pub(super) fn arguments(&self) -> Arguments {
        let (mut args, mut remounts) = (Arguments::default(), Arguments::default());
        for (path, visibility) in &self.entries {
            match (visibility, path.parent().is_some_and(|parent| self.shows(parent))) {
                (Visibility::Shown, false) => args.mount("--ro-bind", path, path),
                (Visibility::LinkTo(real), false) => args.mount("--symlink", real, path),
                (Visibility::Hidden, true) if path.is_dir() => {
                    remounts.arg("--remount-ro").arg(path);
                    args.arg("--tmpfs").arg(path)
                }
                (Visibility::Hidden, true) => args.options("--ro-bind /dev/null").arg(path),
                _ => continue,
            };
        }
        args.append(&remounts);
        args
    }
}
