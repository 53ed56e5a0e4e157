//! Searches this machine for a library that the loader does not find, in order to suggest a fix.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    fs,
    path::{Path, PathBuf},
};

use toolkits::Env;

use crate::catalog::stem;

const DEPTH_LIMIT: usize = 6;
/// The limit on directory entries under one root. A cluster's software tree has millions.
const ENTRY_LIMIT: usize = 20_000;
const STANDARD_ROOTS: [&str; 4] = ["/opt", "/usr/local", "/usr/lib64", "/usr/lib"];
/// Environment variables that name an installation prefix or library folders.
const ROOT_ENV_VARS: [&str; 10] = [
    "CUDA_HOME",
    "CUDA_PATH",
    "ROCM_PATH",
    "MPI_HOME",
    "CRAY_MPICH_DIR",
    "CONDA_PREFIX",
    "CRAY_LD_LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "LIBRARY_PATH",
    "CMAKE_PREFIX_PATH",
];
/// Large folders that contain no shared libraries.
const SKIPPED_FOLDERS: [&str; 7] =
    ["include", "share", "doc", "src", "node_modules", "__pycache__", "incremental"];

/// An index of the shared libraries under each root searched so far, keyed by [`stem`].
#[derive(Default)]
pub(crate) struct LibraryLocator(HashMap<PathBuf, HashMap<String, Vec<PathBuf>>>);

impl LibraryLocator {
    /// Finds files called `name` and other versions of that library, those nearest to `file` first.
    pub(crate) fn find(&mut self, name: &str, file: &Path, env: &Env) -> Vec<PathBuf> {
        let name = name.rsplit('/').next().unwrap_or(name);
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        for root in search_roots(file, env) {
            let index = self.0.entry(root).or_insert_with_key(|root| index(root));
            let versions = index.get(stem(name)).into_iter().flatten();
            found.extend(versions.filter(|&path| seen.insert(path.clone())).cloned());
        }
        found
    }
}

/// The folders to search under, most likely first.
fn search_roots(file: &Path, env: &Env) -> Vec<PathBuf> {
    let list = |name| env.paths(name).into_iter();
    let file = fs::canonicalize(file).unwrap_or_default();
    let beside_commands =
        list("PATH").flat_map(|bin| ["../lib", "../lib64"].map(|lib| bin.join(lib)));
    // Search the file's folder and its parent, but not a top-level folder such as /usr or /home.
    let near = file.ancestors().skip(1).take(2).filter(|folder| folder.iter().count() > 2);
    near.map(PathBuf::from)
        .chain(ROOT_ENV_VARS.into_iter().flat_map(list))
        .chain(beside_commands)
        .chain(STANDARD_ROOTS.map(PathBuf::from))
        .filter_map(|root| fs::canonicalize(root).ok())
        .collect()
}

/// Indexes the libraries under a folder. The walk is breadth first, so that the entry limit drops
/// the deepest folders, which are the least likely.
fn index(root: &Path) -> HashMap<String, Vec<PathBuf>> {
    let mut libraries: HashMap<_, Vec<_>> = HashMap::new();
    let mut folders = VecDeque::from([(root.to_owned(), 0)]);
    let mut entries_left = ENTRY_LIMIT;
    while entries_left > 0
        && let Some((folder, depth)) = folders.pop_front()
    {
        let mut entries: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().take(entries_left).collect();
        entries_left -= entries.len();
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if name.contains(".so") {
                    libraries.entry(stem(&name).to_owned()).or_default().push(entry.path());
                }
            } else if depth < DEPTH_LIMIT
                && !name.starts_with('.')
                && !SKIPPED_FOLDERS.contains(&&*name)
            {
                folders.push_back((entry.path(), depth + 1));
            }
        }
    }
    libraries
}
