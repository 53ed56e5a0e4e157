//! A lock between processes.

use std::{
    fs::{self, File},
    path::Path,
};

use causes::{Context, Result};

/// Waits until no other process holds the lock file at `path`. Dropping the file releases it.
pub(crate) fn acquire(path: &Path) -> Result<File> {
    let file = fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| File::options().append(true).create(true).open(path))
        .context(format!("cannot write {}", path.display()))?;
    // Some cluster file systems have no locks. Cargo carries on without them too.
    let _ = file.lock();
    Ok(file)
}
