//! Reading and writing folders of small files.

use std::{
    fs,
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use causes::{Context, Failure, Result};

/// What is directly in `folder`, sorted. A folder that is not there holds nothing.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(_) if !folder.is_dir() => return Ok(Vec::new()),
        listing => listing.map_err(|error| unreadable(folder, error))?,
    };
    let mut paths: Vec<PathBuf> = listing.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

/// Every file below `folder`, relative to it.
pub(crate) fn below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in entries(folder)? {
        let name = PathBuf::from(path.file_name().unwrap_or_default());
        match path.is_dir() {
            true => files.extend(below(&path)?.into_iter().map(|file| name.join(file))),
            false => files.push(name),
        }
    }
    Ok(files)
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| unreadable(path, error))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|error| unreadable(path, error))
}

fn unreadable(path: &Path, error: io::Error) -> Failure {
    Failure::usage(format!("cannot read {}: {error}", path.display()))
}

/// Writes a whole file or none of it, even if we are killed. A script comes out executable.
pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result {
    let (folder, bytes) = (path.parent().unwrap_or(path), bytes.as_ref());
    let mode = if bytes.starts_with(b"#!") { 0o777 } else { 0o666 };
    let write = || {
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .permissions(fs::Permissions::from_mode(mode))
            .tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    };
    write().context(format!("cannot write {}", path.display()))
}
