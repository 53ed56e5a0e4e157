//! Reads and writes our own JSON files, each of which states the version of its format.

use std::path::Path;

use causes::{Context, Failure, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{backup::Backup, digest};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

pub(crate) fn to_bytes(content: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec_pretty(&Versioned { version: VERSION, content }).context("cannot write JSON")
}

pub(crate) fn write(path: &Path, content: &impl Serialize) -> Result {
    files::write(path, to_bytes(content)?)
}

/// Like [`write`], for a name that a user's file may have too, such as `run.json`.
/// An existing file is backed up, unless it is exactly what we would have written for its content.
pub(crate) fn replace<T>(path: &Path, content: &T, backup: &Backup) -> Result
where
    T: Serialize + DeserializeOwned,
{
    let as_we_write_it = read::<T>(path)?.map(|old| to_bytes(&old)).transpose()?;
    if as_we_write_it.is_none_or(|bytes| Some(digest::of_bytes(&bytes)) != digest::of_file(path)) {
        backup.save(path, files::name_of(path))?;
    }
    write(path, content)
}

/// Returns `None` for damaged JSON. A newer format is an error, since it must not be ignored.
pub(crate) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }

    match serde_json::from_slice(bytes) {
        Ok(Header { version }) if version > VERSION => Err(Failure::usage(format!(
            "it has format {version}, and this release reads formats up to {VERSION}"
        ))
        .fix("use a newer release of the course")),
        _ => Ok(serde_json::from_slice(bytes).ok().map(|file: Versioned<T>| file.content)),
    }
}

/// Like [`parse`]. It also returns `None` if there is no such file.
pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    if !path.is_file() {
        return Ok(None);
    }
    parse(&files::read(path)?).map_err(|failure| failure.at(path.display()))
}
