//! Finds out whether a folder can be written, so that a full or read-only disk is reported as such.

use std::{
    io::{self, ErrorKind, Write},
    path::Path,
};

use causes::{Cause, Failure, Result};

/// Fails with [`Status::Unavailable`](causes::Status) if no file can be written in `folder`.
///
/// A folder that does not exist yet is judged by the nearest one above it, and is not created.
/// The error names `folder`, the reason and a general fix.
pub fn check_writable(folder: &Path) -> Result {
    // Only a real write finds a full quota. A block is too large to be stored in the inode.
    tempfile::tempfile_in(nearest_existing(folder))
        .and_then(|mut file| file.write_all(&[0; 4096]))
        .map_err(|error| unwritable(folder, &error))
}

/// Like [`check_writable`], and also fails if the file system has less than `needed_mib` MiB free.
pub fn check_free_space(folder: &Path, needed_mib: u64) -> Result {
    check_writable(folder)?;
    // Some network file systems report no size at all.
    let disk = rustix::fs::statvfs(nearest_existing(folder)).ok().filter(|disk| disk.f_blocks > 0);
    match disk.map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) >> 20) {
        Some(free_mib) if free_mib < needed_mib => Err(Failure::unavailable(format!(
            "{} has only {free_mib} MiB free, and needs {needed_mib} MiB",
            folder.display()
        ))
        .because(Cause::DiskFull)
        .fix("free some space there")),
        _ => Ok(()),
    }
}

fn nearest_existing(folder: &Path) -> &Path {
    folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."))
}

fn unwritable(folder: &Path, error: &io::Error) -> Failure {
    // `tempfile` appends the name of its own file, which would mean nothing to the reader.
    let reason = error.kind();
    let failure = Failure::unavailable(format!("cannot write in {}: {reason}", folder.display()));
    match reason {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            failure.because(Cause::DiskFull).fix("free some space there")
        }
        _ => failure.fix("make that folder writable"),
    }
}

#[cfg(test)]
mod tests {
    use causes::Status;

    use super::*;

    #[test]
    fn a_missing_folder_is_judged_by_its_parent_and_not_created() {
        let parent = tempfile::tempdir().unwrap();
        assert_eq!(check_free_space(&parent.path().join("new/cache"), 1), Ok(()));
        assert_eq!(crate::entries(parent.path()), Ok(Vec::new()));
    }

    #[test]
    fn a_folder_below_a_file_is_unavailable_and_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let folder = file.path().join("cache");
        let failure = check_writable(&folder).unwrap_err();
        assert_eq!(failure.status(), Status::Unavailable);
        assert_eq!(
            failure.what(),
            format!("cannot write in {}: not a directory", folder.display())
        );
    }

    #[test]
    fn too_little_space_is_a_full_disk() {
        let failure = check_free_space(&std::env::temp_dir(), u64::MAX).unwrap_err();
        assert_eq!(failure.cause(), Some(Cause::DiskFull));
    }
}
