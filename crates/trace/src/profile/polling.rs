//! Finds the waiting that a program does by probing or polling, before the call that takes the message.

use std::collections::HashMap;

use super::ranks::logged_calls;
use crate::model::{Call, Process, Time};

/// The calls whose waiting began before they did, by number, each with that time and the call that
/// waited: a receive after its probe, and a poll that succeeded after others that were not logged.
pub(super) fn early_starts(process: &Process) -> HashMap<u64, (Time, &Call)> {
    let is_probe =
        |call: &Call| matches!(process.name_of(call.function), "MPI_Probe" | "MPI_Iprobe");
    let is_poll = |call: &Call| {
        let name = process.name_of(call.function);
        name.starts_with("MPI_Test") || name == "MPI_Iprobe" || name == "MPI_Improbe"
    };
    let with_previous = || logged_calls(process).zip(logged_calls(process).skip(1));
    let gap = |previous: &Call, call: &Call| {
        call.start.saturating_sub(previous.end.unwrap_or(call.start)) as f64
    };

    // The totals tell how much of the gaps before one line's polls went into polling.
    let mut gaps_and_polling: HashMap<_, (f64, f64)> = HashMap::new();
    for (previous, call) in with_previous().filter(|(_, call)| is_poll(call)) {
        gaps_and_polling.entry((call.function, call.stack)).or_default().0 += gap(previous, call);
    }
    for total in &process.totals {
        if let Some((_, polling)) = gaps_and_polling.get_mut(&(total.function, total.stack)) {
            // A tight loop spends up to half of its time between the calls.
            *polling += 2.0 * total.nanoseconds as f64;
        }
    }

    let mut starts: HashMap<u64, (Time, &Call)> = HashMap::new();
    for (previous, call) in with_previous().filter(|(a, b)| a.thread == b.thread) {
        if let Some((gaps, polling)) = gaps_and_polling.get(&(call.function, call.stack)) {
            let polled = gap(previous, call) * (polling / gaps).min(1.0);
            starts.insert(call.number, (call.start.saturating_sub(polled as u64), call));
        } else if is_probe(previous) && process.name_of(call.function) == "MPI_Recv" {
            let start = starts.get(&previous.number).map_or(previous.start, |&(start, _)| start);
            starts.insert(call.number, (start, previous));
        }
    }
    starts
}
