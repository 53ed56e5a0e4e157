//! The file that `--save` writes and `--against` reads.

use std::{
    collections::BTreeMap,
    fmt::Display,
    fs::{self, File},
    io::Read,
    path::Path,
};

use causes::{Context, Failure, Result};
use serde::{Deserialize, Serialize};
use toolkits::Env;

use crate::Summary;

const VERSION: u32 = 1;
const SIZE_LIMIT: u64 = 64 << 20;
/// The environment variables that explain most differences between two machines.
const RECORDED_ENV_VARS: [&str; 3] = ["LD_LIBRARY_PATH", "LD_PRELOAD", "LOADEDMODULES"];

/// The summaries of some files, and the environment in which they were made.
#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    pub(crate) host: String,
    pub(crate) variables: BTreeMap<String, String>,
    files: Vec<Summary>,
}

impl Snapshot {
    /// A snapshot of `files`, which were inspected on this host in `env`.
    pub fn new(env: &Env, files: Vec<Summary>) -> Self {
        let variable = |name: &str| Some((name.into(), env.raw(name)?.to_string_lossy().into()));
        Self {
            version: VERSION,
            host: toolkits::host_name(),
            variables: RECORDED_ENV_VARS.into_iter().filter_map(variable).collect(),
            files,
        }
    }

    /// The summary of each file.
    pub fn files(&self) -> &[Summary] {
        &self.files
    }

    /// Writes the snapshot atomically. It replaces only an earlier snapshot or an empty file.
    pub fn save(&self, path: &Path) -> Result {
        let cannot =
            |why: &dyn Display| Failure::usage(format!("cannot save to {}: {why}", path.display()));
        // `--save a.out b.out` is an easy mistake to make.
        let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if has_content && Self::load(path).is_err() {
            return Err(cannot(&"it exists, and is not a snapshot that this release can read")
                .fix("name a new file, as in --save login.json"));
        }
        let json = serde_json::to_string_pretty(self).map_err(|error| cannot(&error))? + "\n";
        write(path, &json).map_err(|failure| {
            Failure::usage(failure.what()).fix("name a file in a folder that you can write to")
        })
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn load(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let cannot = |why: &dyn Display| {
            Failure::usage(format!("cannot compare against {}: {why}", path.display()))
                .fix("write that file with --save, in the other environment")
        };
        let mut json = String::new();
        let read =
            File::open(path).and_then(|file| file.take(SIZE_LIMIT).read_to_string(&mut json));
        if read.map_err(|error| cannot(&error))? as u64 == SIZE_LIMIT {
            return Err(cannot(&"it exceeds the limit of 64 MiB"));
        }
        let malformed = |error| cannot(&format!("it is not a snapshot from --save ({error})"));
        match serde_json::from_str(&json).map_err(malformed)? {
            Versioned { version: VERSION } => serde_json::from_str(&json).map_err(malformed),
            Versioned { version } => Err(cannot(&format!(
                "it is in format {version}, and this program reads format {VERSION}"
            ))),
        }
    }
}

/// Writes a regular file atomically, following any symlink. Anything else gets a plain write, so a
/// pipe or a device is not replaced, and a mistyped folder is an error instead of being created.
fn write(path: &Path, json: &str) -> Result {
    let cannot_write = format!("cannot write {}", path.display());
    if path.is_file() {
        files::write(&fs::canonicalize(path).context(cannot_write)?, json)
    } else if path.symlink_metadata().is_err() && path.with_file_name(".").is_dir() {
        files::write(path, json)
    } else {
        fs::write(path, json).context(cannot_write)
    }
}
