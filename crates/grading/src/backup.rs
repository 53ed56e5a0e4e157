//! Saves a user's files before we replace or remove them.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use causes::{Context, Result};

use crate::{Event, Notify};

/// The backup of one command: a new folder `.backups/NAME-N`, which is created only if it is needed.
pub(crate) struct Backup {
    folder: PathBuf,
}

impl Backup {
    pub(crate) fn new(parent: &Path, name: &str) -> Self {
        Self { folder: files::unused_name(&parent.join(".backups").join(name)) }
    }

    /// Saves whatever is at `path` under `name`, so that the caller may replace it.
    pub(crate) fn save(&self, path: &Path, name: impl AsRef<Path>) -> Result {
        let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
        let saved = self.folder.join(name);
        let result = fs::create_dir_all(saved.parent().unwrap_or(&self.folder)).and_then(|()| {
            // A file is copied, so that it is still in place if the caller's write then fails.
            if metadata.is_file() {
                fs::copy(path, &saved).map(drop)
            } else {
                fs::rename(path, &saved)
            }
        });
        result.context(format!("cannot back up {} as {}", path.display(), saved.display()))
    }

    /// Saves whatever is at `path` under `name`, and removes it.
    pub(crate) fn remove(&self, path: &Path, name: impl AsRef<Path>) -> Result {
        self.save(path, name)?;
        match fs::remove_file(path) {
            // `save` has moved it, because it was a link.
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result.context(format!("cannot remove {}", path.display())),
        }
    }

    /// Tells the user where the files are, if any were saved.
    pub(crate) fn announce(&self, notify: Notify) {
        if self.folder.exists() {
            notify(Event::BackedUp(self.folder.clone()));
        }
    }
}
