//! Reads a folder of records into a [`Job`].
//!
//! The files are not trusted: the program that is judged can write anything in them.

mod device;
mod entry;
mod file;
mod format;
mod incidents;
mod mpi;
mod process;

use std::{
    fs,
    path::{Path, PathBuf},
};

use causes::{Failure, Result};

use self::file::RecordFile;
use crate::model::Job;

/// How much of each record is read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// All but the log, the totals and the traffic.
    Live,
    Whole,
}

impl Job {
    /// Reads the records in `folder`. A file that cannot be read is left out, and noted.
    pub fn read(folder: &Path) -> Result<Self> {
        read(folder, Depth::Whole)
    }

    /// Reads what a running job's processes are doing now, with no log, totals or traffic.
    pub(crate) fn read_live(folder: &Path) -> Result<Self> {
        read(folder, Depth::Live)
    }
}

fn record_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).map_err(|error| {
        Failure::usage(format!("cannot read the record in {}: {error}", folder.display()))
    })?;
    let paths = listing.flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension() == Some("record".as_ref())).collect();
    paths.sort();
    Ok(paths)
}

fn read(folder: &Path, depth: Depth) -> Result<Job> {
    let mut job = Job::default();
    let mut communicators = mpi::Communicators::default();
    for path in record_files(folder)? {
        let name = files::name_of(&path);
        match RecordFile::open(&path) {
            Ok(mut file) => {
                let decoded = process::decode(&mut file, depth, &mut communicators);
                if decoded.is_damaged {
                    job.unreadable.push(format!("The record {name} is damaged."));
                }
                job.world_size = job.world_size.max(file.header.world_size);
                job.processes.push(decoded.process);
            }
            Err(error) => {
                job.unreadable.push(format!("The record {name} cannot be read: {error}."))
            }
        }
    }
    job.communicators = communicators.by_id;
    job.processes.sort_by_key(|process| process.rank.unwrap_or(u32::MAX));
    Ok(job)
}

/// Tells the ranks that their records are being read, so that one that fails holds for a moment.
pub(crate) fn announce_reader(folder: &Path) -> Result {
    files::write(&folder.join("reader"), "watch")
}

/// Asks each process to sample its threads that are in no call, and then to record nothing more.
/// It has done so when its `is_frozen` is set.
pub(crate) fn ask_to_freeze(folder: &Path) -> Result {
    files::write(&folder.join("reader"), "freeze")
}
