//! Where on this machine a library lies that the loader does not find.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    fs,
    path::{Path, PathBuf},
};

use toolkits::Env;

use crate::catalog::stem;

const DEPTH_LIMIT: usize = 6;
/// For each place: a cluster's software tree has millions of files.
const ENTRY_LIMIT: usize = 20_000;
const USUAL_PLACES: [&str; 4] = ["/opt", "/usr/local", "/usr/lib64", "/usr/lib"];
/// Variables that name an install, or folders of libraries.
const HINTS: [&str; 10] = [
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
/// Large folders that hold no shared libraries.
const BARREN: [&str; 7] =
    ["include", "share", "doc", "src", "node_modules", "__pycache__", "incremental"];

/// The shared libraries under each place that has been searched, by their stems.
#[derive(Default)]
pub(crate) struct Whereabouts(HashMap<PathBuf, HashMap<String, Vec<PathBuf>>>);

impl Whereabouts {
    /// Files called `name`, and other versions of it, the nearest to `file` first.
    pub(crate) fn find(&mut self, name: &str, file: &Path, env: &Env) -> Vec<PathBuf> {
        let name = name.rsplit('/').next().unwrap_or(name);
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        for place in places(file, env) {
            let index = self.0.entry(place).or_insert_with_key(|place| index(place));
            let versions = index.get(stem(name)).into_iter().flatten();
            found.extend(versions.filter(|&path| seen.insert(path.clone())).cloned());
        }
        found
    }
}

fn places(file: &Path, env: &Env) -> Vec<PathBuf> {
    let list = |name| env.paths(name).into_iter();
    let file = fs::canonicalize(file).unwrap_or_default();
    let beside_commands =
        list("PATH").flat_map(|bin| ["../lib", "../lib64"].map(|lib| bin.join(lib)));
    // The file's folder and the one above, unless that is as wide as /usr or /home.
    let near = file.ancestors().skip(1).take(2).filter(|folder| folder.iter().count() > 2);
    near.map(PathBuf::from)
        .chain(HINTS.into_iter().flat_map(list))
        .chain(beside_commands)
        .chain(USUAL_PLACES.map(PathBuf::from))
        .filter_map(|place| fs::canonicalize(place).ok())
        .collect()
}

/// Walks breadth first, so that the limit cuts off the least likely folders.
fn index(place: &Path) -> HashMap<String, Vec<PathBuf>> {
    let mut libraries: HashMap<_, Vec<_>> = HashMap::new();
    let mut folders = VecDeque::from([(place.to_owned(), 0)]);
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
            } else if depth < DEPTH_LIMIT && !name.starts_with('.') && !BARREN.contains(&&*name) {
                folders.push_back((entry.path(), depth + 1));
            }
        }
    }
    libraries
}
