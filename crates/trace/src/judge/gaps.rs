//! Says what the record lacks, and so what was not checked.

use std::{collections::BTreeMap, io};

use super::{Ending, rank_list::RankList};
use crate::{
    Site, Symbols,
    model::{Incident, IncidentKind, Job, Process},
};

/// Of the notes of one kind, more than this many are only counted.
const MAX_OF_A_KIND: usize = 5;

/// A sentence or two for each gap.
pub(super) fn notes(job: &Job, ending: Ending, symbols: &Symbols) -> Vec<String> {
    let mut notes = Vec::new();
    notes.extend(killed(job, ending, symbols));
    notes.extend(missing_ranks(job));
    notes.extend(write_errors(job));
    notes.extend(limits(job));
    notes.extend(capped(unfollowed(job, symbols), "things were not followed"));
    notes.extend(ranks_where(job, |process| process.is_damaged).map(|ranks| {
        format!("The record of {ranks} is damaged or cut short, and was checked only in part.")
    }));
    notes.extend(capped(job.unreadable.clone(), "records cannot be read"));
    notes
}

fn capped(mut notes: Vec<String>, what: &str) -> Vec<String> {
    if notes.len() > MAX_OF_A_KIND + 1 {
        let more = notes.split_off(MAX_OF_A_KIND).len();
        notes.push(format!("{more} more {what}."));
    }
    notes
}

/// The ranks of which `holds` is true, if there are any. A program with no MPI is rank 0.
pub(crate) fn ranks_where(job: &Job, holds: impl Fn(&Process) -> bool) -> Option<RankList> {
    let processes = job.processes.iter().filter(|process| holds(process));
    let ranks: RankList = processes.map(|process| process.rank.unwrap_or_default()).collect();
    (!ranks.ranks().is_empty()).then_some(ranks)
}

/// A launcher kills the other ranks when one fails, so this is said only if none has failed.
fn killed(job: &Job, ending: Ending, symbols: &Symbols) -> Option<String> {
    let has_failed = |process: &Process| {
        process.exit_status.is_some_and(|status| status != 0)
            || process.incidents.iter().any(Incident::ends_the_process)
    };
    if ending != (Ending::Exited { succeeded: false }) || job.processes.iter().any(has_failed) {
        return None;
    }
    let just_stops = |process: &Process| {
        let is_rank = process.rank.is_some() || job.world_size == 0;
        is_rank && process.exit_status.is_none() && !process.is_frozen
    };
    let ranks = ranks_where(job, just_stops)?;
    let stopped = job.processes.iter().filter(|process| just_stops(process));
    let first = stopped.min_by_key(|process| process.heartbeat)?;
    Some(format!(
        "The {} of {ranks} {} with no exit and no crash, so the job was killed from outside: by \
         kill, by the scheduler, or for lack of memory.{} The calls until then were checked.",
        ranks.verb("record", "records"),
        ranks.verb("stops", "stop"),
        last_seen(first, symbols).unwrap_or_default(),
    ))
}

fn last_seen(process: &Process, symbols: &Symbols) -> Option<String> {
    let (place, call) = match process.current.last() {
        Some(current) => ("in", &current.call),
        None => ("after", &process.log.last().filter(|_| process.dropped.calls == 0)?.call),
    };
    let site = Site::of(process, call, symbols);
    Some(format!(" Rank {} was last seen {place} {site}.", site.rank))
}

fn missing_ranks(job: &Job) -> Vec<String> {
    let mut notes = Vec::new();
    let missing: RankList = (0..job.world_size).filter(|&rank| job.rank(rank).is_none()).collect();
    if !missing.ranks().is_empty() {
        notes.push(format!(
            "There is no record of {missing}, so {} calls were not checked. Each node must be able \
             to load the preloaded library, and to write in the record's folder.",
            missing.verb("its", "their"),
        ));
    }
    if job.other_jobs_processes > 0 {
        notes.push(
            "Another MPI job was started, as by a script. Only the first was checked.".into(),
        );
    }
    notes
}

fn write_errors(job: &Job) -> Option<String> {
    let errno = job.processes.iter().find_map(|process| process.dropped.write_error)?;
    let ranks = ranks_where(job, |process| process.dropped.write_error.is_some())?;
    let (why, fix) = match errno {
        libc::ENOSPC => ("the disk is full".into(), " Free some space, and run it again."),
        libc::EDQUOT => {
            ("your disk quota is used up".into(), " Free some space, and run it again.")
        }
        libc::EFBIG => ("it reached the limit on a file's size".into(), " Raise `ulimit -f`."),
        _ => (io::Error::from_raw_os_error(errno).to_string(), ""),
    };
    Some(format!(
        "The record of {ranks} could not grow: {why}. The program went on, and only what had been \
         recorded was checked.{fix}"
    ))
}

/// What did not fit, on ranks whose record is otherwise whole.
fn limits(job: &Job) -> Vec<String> {
    let over = |count: fn(&Process) -> u64| {
        let is_whole = |it: &Process| it.dropped.write_error.is_none() && !it.is_damaged;
        let count = |process: &Process| if is_whole(process) { count(process) } else { 0 };
        let sum = job.processes.iter().map(count).fold(0, u64::saturating_add);
        Some((ranks_where(job, |process| count(process) > 0)?, sum))
    };
    let mut notes = Vec::new();
    if let Some((ranks, calls)) = over(|process| process.dropped.calls) {
        notes.push(format!(
            "The log of {ranks} is full, so later calls ({calls} in all) were not checked for misuse. \
             Hangs and crashes are still found. BOOTCAMP_RECORD_MIB sets each rank's limit."
        ));
    }
    if let Some((ranks, count)) = over(|process| process.dropped.operations) {
        notes.push(format!(
            "There were too many requests or threads at once on {ranks}. Those beyond the limit \
             ({count} in all) were not followed, so a deadlock in them is not found."
        ));
    }
    if let Some((ranks, _)) = over(|process| process.dropped.definitions) {
        notes.push(format!(
            "There were too many call sites, datatypes, communicators or errors on {ranks}. Those \
             beyond the limit have no line, or were not checked."
        ));
    }
    if let Some((ranks, _)) = over(|process| process.dropped.cut_actions) {
        notes.push(format!(
            "A call that had not finished on {ranks} has too many counts to keep, so they were not \
             compared with those of the other ranks."
        ));
    }
    notes
}

/// One note for each thing, with the first call that does it.
fn unfollowed(job: &Job, symbols: &Symbols) -> Vec<String> {
    let mut things: BTreeMap<&str, (Vec<u32>, Option<Site>)> = BTreeMap::new();
    for process in &job.processes {
        for incident in &process.incidents {
            let IncidentKind::Unfollowed(what) = &incident.kind else { continue };
            let site = || Some(Site::of(process, &incident.during.as_ref()?.call, symbols));
            let (ranks, _) = things.entry(what).or_insert_with(|| (Vec::new(), site()));
            ranks.push(process.rank.unwrap_or_default());
        }
    }
    let note = |(what, (ranks, site)): (&str, (Vec<u32>, Option<Site>))| {
        let ranks: RankList = ranks.into_iter().collect();
        let site = site.map(|site| format!(", as in {site}")).unwrap_or_default();
        format!("Not followed, and so not checked: {what}, on {ranks}{site}.")
    };
    things.into_iter().map(note).collect()
}
