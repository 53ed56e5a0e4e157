//! Finds deadlocks, and says where the ranks of a stopped job were.
//!
//! A deadlock is judged from the live state alone, so it is found after hours too. [`Waits`] starts
//! from the assumption that every rank is stuck, and releases each that may still act: one that
//! computes, polls, is suspended, or is in a call that is not followed. Then it releases those that
//! wait for these. What is left is certain.

mod collectives;
mod deadlock;
mod graph;
mod messages;
mod nccl;
mod operations;
mod positions;
mod ranks;
mod replay;
mod sentence;
#[cfg(test)]
mod tests;
mod unbuffered;
mod waits;

use std::time::Duration;

pub(crate) use unbuffered::hidden_by_buffering;
pub(crate) use waits::Waits;

use super::{Ending, matching::Matching};
use crate::{
    Finding, Symbols,
    model::{Action, Call, Job, Process},
};

/// How long a running rank must stay in one call before that call is taken to be waiting.
pub(crate) const STALL: Duration = Duration::from_millis(800);

/// The same, once the job is known to be deadlocked. It lets the late arrivals be named too.
const STALL_IN_DEADLOCK: Duration = Duration::from_millis(100);

/// A process that has had no heartbeat for this long is suspended or dead.
pub(crate) fn stale_after(process: &Process) -> Duration {
    Duration::from_secs(2) + 2 * process.heartbeat_interval()
}

/// What a job that we ended was waiting for.
#[derive(Default)]
pub(crate) struct Hang {
    pub(crate) deadlock: Option<Finding>,
    pub(crate) positions: Vec<String>,
}

pub(crate) fn explain(job: &Job, ending: Ending, matching: &Matching, symbols: &Symbols) -> Hang {
    let shortest_stall = match ending {
        Ending::Deadlocked => STALL_IN_DEADLOCK,
        Ending::Stopped => STALL,
        Ending::Exited { .. } | Ending::RankFailed => return Hang::default(),
    };
    let end = job.processes.iter().map(|process| process.heartbeat).max().unwrap_or_default();
    let is_running =
        |it: &Process| it.is_frozen || Duration::from_nanos(end - it.heartbeat) < stale_after(it);
    let stall = |process: &Process| {
        if process.is_parked() {
            return is_running(process).then_some(STALL);
        }
        let latest_start = process.current.iter().map(|current| current.call.start).max()?;
        let stall = Duration::from_nanos(process.heartbeat.saturating_sub(latest_start));
        (stall >= shortest_stall && is_running(process)).then_some(stall)
    };
    let waits = Waits::of(job, matching, &stall);

    let mut hang = Hang { deadlock: deadlock::explain(job, &waits, symbols), ..Hang::default() };
    if ending == Ending::Stopped || hang.deadlock.is_none() {
        hang.positions = positions::describe(job, &waits, is_running, symbols);
    }
    hang
}

/// What a process has set out to do and not finished: in its current calls, and in earlier ones.
fn under_way(process: &Process) -> impl Iterator<Item = (&Call, &Action)> {
    let current = process.current.iter();
    let current = current.flat_map(|it| it.actions.iter().map(move |action| (&it.call, action)));
    current.chain(process.pending.iter().map(|event| (&event.call, &event.action)))
}
