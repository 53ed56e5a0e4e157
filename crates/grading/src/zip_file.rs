//! Writes a submission's or an autograder's zip, without destroying what was at its path.

use std::{
    fs::{self, File},
    io::{BufReader, Cursor, Read, Write},
    path::{Path, PathBuf},
};

use causes::{Context, Failure, Result};
use zip::{ZipArchive, ZipWriter, result::ZipResult, write::SimpleFileOptions};

use crate::{backup::Backup, digest};

/// A kind of zip that we write.
pub(crate) struct ZipKind {
    /// What a message calls it, such as `submission`.
    pub(crate) name: &'static str,
    /// A member that every zip of this kind has.
    pub(crate) marker: &'static str,
    /// How the user chooses another path.
    pub(crate) fix: &'static str,
}

impl ZipKind {
    /// Writes `members` to `path`. Members that start with `#!` are executable.
    ///
    /// An existing zip of the same kind is backed up first, since it may be the only copy of other
    /// work. Anything else at `path` is refused.
    pub(crate) fn write(
        &self,
        path: &Path,
        members: &[(PathBuf, Vec<u8>)],
        backup: &Backup,
    ) -> Result {
        let bytes = compress(members).context("cannot make a zip")?;
        // The folder comes first, since `new/../old.zip` names an existing file only once `new` exists.
        let path = &Path::new(".").join(path);
        fs::create_dir_all(path.parent().unwrap_or(path))
            .context(format!("cannot write {}", path.display()))?;
        if path.symlink_metadata().is_err() {
            return files::write(path, bytes);
        }
        let file = self.replaceable_file(path)?;
        let is_empty = file.metadata().is_ok_and(|metadata| metadata.len() == 0);
        if !is_empty && digest::of_file(&file) != Some(digest::of_bytes(&bytes)) {
            backup.save(&file, files::name_of(&file))?;
        }
        files::write(&file, bytes)
    }

    /// The file that `path` names, after following links, if it is empty or a zip of this kind.
    fn replaceable_file(&self, path: &Path) -> Result<PathBuf> {
        let refusal = |why: &str| {
            let path = path.strip_prefix(".").unwrap_or(path).display();
            Failure::usage(format!("{path} was not replaced, because it {why}")).fix(self.fix)
        };
        // A device or a pipe is never opened: reading it may not end.
        let real = path.canonicalize().ok().filter(|real| real.is_file());
        let real = real.ok_or_else(|| refusal("is not a regular file"))?;
        let mut magic = Vec::new();
        let file = File::open(&real)
            .and_then(|file| (&file).take(2).read_to_end(&mut magic).map(|_| file))
            .map_err(|error| refusal(&format!("cannot be read: {error}")))?;
        let has_marker = || {
            ZipArchive::new(BufReader::new(file))
                .is_ok_and(|zip| zip.index_for_name(self.marker).is_some())
        };
        match magic.as_slice() {
            [] => Ok(real),
            b"PK" if has_marker() => Ok(real),
            b"PK" => Err(refusal(&format!("is not an earlier {}", self.name))),
            _ => Err(refusal("is not a zip")),
        }
    }
}

fn compress(members: &[(PathBuf, Vec<u8>)]) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in members {
        let mode = if bytes.starts_with(b"#!") { 0o755 } else { 0o644 };
        zip.start_file_from_path(path, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
