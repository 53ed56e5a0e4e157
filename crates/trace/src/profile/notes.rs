//! The sentences that tell how far a profile can be trusted.

use std::io;

use super::{
    calls::Calls,
    units::{counted, duration},
};
use crate::{
    Ending,
    judge::rank_list::RankList,
    model::{Job, Process},
};

pub(super) const SIMULATED: &str =
    "The GPUs were simulated by the CPU, so these times say nothing about a real GPU.";

/// A damaged folder may have a sentence for each of thousands of files.
const MAX_UNREADABLE: usize = 3;

pub(super) fn on_ending(ending: Ending) -> Option<&'static str> {
    Some(match ending {
        Ending::Exited { succeeded: true } => return None,
        Ending::Exited { succeeded: false } | Ending::RankFailed => {
            "The job failed. Calls that were in progress count up to its end."
        }
        Ending::Deadlocked => {
            "The job deadlocked. Calls that were in progress count up to its end."
        }
        Ending::Stopped => "The job was stopped. Calls that were in progress count up to its end.",
    })
}

/// What the record lacks, and what that means for the profile.
pub(super) fn on_record(
    job: &Job,
    processes: &[Process],
    logged_seconds: Option<f64>,
    calls: &Calls,
) -> Vec<String> {
    let ranks_where = |lacks: fn(&Process) -> bool| -> RankList {
        processes.iter().filter(|it| lacks(it)).map(|it| it.rank.unwrap_or_default()).collect()
    };
    let mut notes: Vec<String> = job.unreadable.iter().take(MAX_UNREADABLE).cloned().collect();
    if job.unreadable.len() > MAX_UNREADABLE {
        let more = counted((job.unreadable.len() - MAX_UNREADABLE) as u64, "more file");
        notes.push(format!("{more} could not be read."));
    }
    if processes.len() < job.world_size as usize {
        let all = counted(job.world_size.into(), "rank");
        notes.push(format!("Only {} of the job's {all} left a record.", processes.len()));
    }
    if let Some(errno) = processes.iter().find_map(|process| process.dropped.write_error) {
        let ranks = ranks_where(|process| process.dropped.write_error.is_some());
        let error = io::Error::from_raw_os_error(errno);
        notes.push(format!("The record of {ranks} could not grow: {error}."));
    }
    if let Some(seconds) = logged_seconds {
        let ranks = ranks_where(|process| process.dropped.calls > 0);
        notes.push(format!(
            "The log of {ranks} filled up, so the waits and the timeline cover only the first {}. \
             The tables and the matrix cover the whole run.",
            duration(seconds)
        ));
    }
    let crowded = ranks_where(|process| process.dropped.definitions > 0);
    if !crowded.ranks().is_empty() {
        notes.push(format!(
            "The record of {crowded} had no room for every call site, so some calls may be missing \
             or have no source line."
        ));
    }
    if !calls.rows.is_empty() && calls.rows.iter().all(|row| row.location.line.is_none()) {
        notes.push("No call has a source line. Compile with -g to get them.".into());
    }
    notes
}
