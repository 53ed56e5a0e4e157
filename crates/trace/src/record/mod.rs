//! Reads a folder of records into a [`Job`].
//!
//! The files are not trusted: the program that is judged can write anything in them.

mod channels;
mod clocks;
mod device;
mod entry;
mod file;
mod format;
mod header;
mod incidents;
mod log;
mod mpi;
mod nccl;
mod process;
mod ranks;
mod requests;
#[cfg(test)]
mod tests;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use causes::{Failure, Result};
pub(crate) use requests::{announce_reader, ask_to_freeze};

use self::{
    file::RecordFile,
    format::{Area, Header},
};
use crate::model::{Job, Process};

/// The events that are read of all logs together, which take 2 GiB of memory at most.
const MAX_EVENTS: usize = (2 << 30) / size_of::<crate::model::Event>();

/// How much of each record is read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// All but the stacks, the log, the totals and the traffic.
    Live,
    /// All, but no more than so many events of the log.
    Whole { max_events: usize },
}

impl Job {
    /// Reads the records in `folder`. A file that cannot be read is left out, and noted.
    pub fn read(folder: &Path) -> Result<Self> {
        read(folder, |records| Depth::Whole { max_events: MAX_EVENTS / records.max(1) })
    }

    /// Reads what a running job's processes are doing now, with no stacks, log, totals or traffic.
    pub(crate) fn read_live(folder: &Path) -> Result<Self> {
        read(folder, |_| Depth::Live)
    }
}

/// What one small read of a record tells.
pub(crate) struct Glance {
    /// It has only the fields that are no lists. Its times are on its own clock.
    pub(crate) process: Process,
    /// Whether any of its threads is inside a recorded call.
    pub(crate) is_in_call: bool,
    /// Grows with each incident.
    pub(crate) incident_bytes: u64,
}

/// Reads only the header of each record that has one, in the same order each time.
pub(crate) fn glance(folder: &Path) -> Vec<Glance> {
    let paths = record_files(folder).unwrap_or_default();
    let files = paths.iter().filter_map(|path| RecordFile::open(path).ok());
    let glance = |file: RecordFile| Glance {
        process: header::process(&file.header),
        is_in_call: file.header.calls_started != file.header.calls_ended,
        incident_bytes: file.used(Area::Incidents),
    };
    files.map(glance).collect()
}

fn record_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).map_err(|error| {
        Failure::usage(format!("cannot read the record in {}: {error}", folder.display()))
    })?;
    let mut paths: Vec<PathBuf> = listing.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension() == Some("record".as_ref()));
    paths.sort();
    Ok(paths)
}

fn read(folder: &Path, depth_for: impl Fn(usize) -> Depth) -> Result<Job> {
    let mut job = Job::default();
    // The headers come first, as they say which records belong to the job. No file stays open, as
    // a job can have more ranks than a process can have descriptors.
    let (mut paths, mut headers) = (Vec::new(), Vec::<Header>::new());
    for path in record_files(folder)? {
        match RecordFile::open(&path) {
            Ok(file) => {
                headers.push(file.header);
                paths.push(path);
            }
            Err(error) => job.unreadable.push(cannot_read(&path, &error)),
        }
    }
    let world = ranks::assign(&headers);
    job.world_size = world.size;
    job.other_jobs_processes = headers.len() - world.members.len();
    let offsets = clocks::offsets(world.members.iter().map(|member| &headers[member.index]));
    let depth = depth_for(world.members.len());

    let mut communicators = mpi::Communicators::default();
    for (member, offset) in world.members.iter().zip(offsets) {
        let path = &paths[member.index];
        let mut file = match RecordFile::open(path) {
            Ok(file) => file,
            Err(error) => {
                job.unreadable.push(cannot_read(path, &error));
                continue;
            }
        };
        let mut process = process::decode(&mut file, depth, &mut communicators);
        process.rank = member.rank;
        clocks::shift(&mut process, offset);
        job.processes.push(process);
    }
    job.communicators = communicators.by_id;
    Ok(job)
}

fn cannot_read(path: &Path, error: &io::Error) -> String {
    let name = entry::text(files::name_of(path).as_bytes());
    format!("The record {name} cannot be read: {error}.")
}
