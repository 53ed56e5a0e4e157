//! Predicts which copy of a library a program loads, which may not be the copy that it linked.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{Env, is_system_dir};

/// The path to pass to `dlopen` to get the library that a program linked to `linked` would load.
///
/// Like the dynamic loader, this tries `LD_LIBRARY_PATH` and then the program's RUNPATH. If neither
/// has the library, it returns the bare soname, and `dlopen` searches the system folders.
pub fn loaded_for(env: &Env, linked: &Path) -> PathBuf {
    let soname = soname(&fs::canonicalize(linked).unwrap_or(linked.into()));
    let runpath = linked.parent().filter(|dir| !is_system_dir(dir)).map(PathBuf::from);
    let dirs = env.paths("LD_LIBRARY_PATH").into_iter().chain(runpath);
    dirs.map(|dir| dir.join(&soname)).find(|path| path.is_file()).unwrap_or(soname.into())
}

/// The conventional soname of a file: `libmpi.so.40` for `libmpi.so.40.30.4`.
fn soname(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match name.split_once(".so.") {
        Some((stem, version)) => format!("{stem}.so.{}", version.split('.').next().unwrap_or("")),
        None => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ld_library_path_overrides_the_linked_copy() {
        let [built, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [built, other] = [built.path(), other.path()];
        for file in [built.join("libx.so.4.1"), built.join("libx.so.4"), other.join("libx.so.4")] {
            fs::write(file, "").unwrap();
        }
        let linked = built.join("libx.so");
        std::os::unix::fs::symlink("libx.so.4.1", &linked).unwrap();

        assert_eq!(loaded_for(&Env::default(), &linked), built.join("libx.so.4"));
        let env = Env::from_iter([("LD_LIBRARY_PATH", other)]);
        assert_eq!(loaded_for(&env, &linked), other.join("libx.so.4"));
    }
}
