//! The sentences that tell how far a profile can be trusted.

use std::{collections::BTreeSet, io};

use super::{
    calls::Calls,
    units::{counted, duration, shortened},
};
use crate::{
    Ending,
    judge::gaps::ranks_where,
    model::{IncidentKind, Job},
};

pub(super) const SIMULATED: &str =
    "The GPUs were simulated by the CPU, so these times say nothing about a real GPU.";

/// The most characters for the list of what was not followed.
const MAX_UNFOLLOWED: usize = 300;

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
pub(super) fn on_record(job: &Job, logged_seconds: Option<f64>, calls: &Calls) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some((first, others)) = job.unreadable.split_first() {
        notes.push(first.clone());
        if !others.is_empty() {
            notes.push(format!("Nor can {}.", counted(others.len() as u64, "more record")));
        }
    }
    if job.processes.is_empty() {
        notes.push("No call of MPI or of a GPU was recorded, so there is nothing to show.".into());
    }
    let ranks = job.processes.iter().filter(|process| process.rank.is_some()).count();
    if ranks < job.world_size as usize {
        let all = counted(job.world_size.into(), "rank");
        notes.push(format!("Only {ranks} of the job's {all} left a record."));
    }
    if job.other_jobs_processes > 0 {
        notes.push("Several MPI jobs were started, and this is the first.".into());
    }
    if let Some(errno) = job.processes.iter().find_map(|process| process.dropped.write_error) {
        notes.push(format!("A record could not grow: {}.", io::Error::from_raw_os_error(errno)));
    }
    if let Some(ranks) = ranks_where(job, |process| process.is_damaged) {
        notes.push(format!("The record of {ranks} is damaged, so some calls may be missing."));
    } else if let Some(ranks) = ranks_where(job, |process| process.dropped.definitions > 0) {
        notes.push(format!(
            "The record of {ranks} had no room for every call site, so some calls may be missing."
        ));
    }
    if let Some((ranks, seconds)) = ranks_where(job, |it| it.dropped.calls > 0).zip(logged_seconds)
    {
        notes.push(format!(
            "The log of {ranks} filled up, so the waits and the timeline cover only the first {}. \
             The tables and the matrix cover the whole run. BOOTCAMP_RECORD_MIB sets the limit.",
            duration(seconds)
        ));
    }
    let unfollowed = unfollowed(job);
    if !unfollowed.is_empty() {
        let things = shortened(&unfollowed.join("; "), MAX_UNFOLLOWED);
        notes.push(format!("Waits, messages or device time may be missing for: {things}."));
    }
    if !calls.rows.is_empty() && calls.rows.iter().all(|row| row.location.line.is_none()) {
        notes.push("No call has a source line. Compile with -g to get them.".into());
    }
    notes
}

/// Each thing that the library did not follow, once.
fn unfollowed(job: &Job) -> Vec<&str> {
    let mut things = BTreeSet::new();
    for incident in job.processes.iter().flat_map(|process| &process.incidents) {
        if let IncidentKind::Unfollowed(what) = &incident.kind {
            things.insert(what.as_str());
        }
    }
    things.into_iter().collect()
}
