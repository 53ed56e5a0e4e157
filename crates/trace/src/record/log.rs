//! Completes a process's log. The file has calls in the order of their ends, and lacks those that
//! have not returned.

use crate::model::{Action, Call, CurrentCall, Event, Process};

/// Sorts the log, adds the current calls, and ends it before the first call that was dropped.
pub(super) fn complete(process: &mut Process, first_dropped: u64) {
    let Process { log, current, pending, dropped, .. } = process;
    sort(log);
    for operation in pending {
        operation.call.end = find(log, operation.call.number).and_then(|call| call.end);
    }
    // A process may have been stopped after it logged a call, and before it cleared the slot.
    current.retain(|current| find(log, current.call.number).is_none());
    for CurrentCall { call, actions, .. } in current.iter() {
        if actions.is_empty() {
            log.push(Event { call: *call, action: Action::Other });
        }
        log.extend(actions.iter().map(|action| Event { call: *call, action: action.clone() }));
    }
    sort(log);

    let gap = log.partition_point(|event| event.call.number < first_dropped);
    let past_gap = log[gap..].chunk_by(|a, b| a.call.number == b.call.number).count();
    dropped.calls = dropped.calls.saturating_add(past_gap as u64);
    log.truncate(gap);
    log.shrink_to_fit();
}

/// One thread's log is in order already, and sorting would take memory for half of it.
fn sort(log: &mut [Event]) {
    if !log.is_sorted_by_key(|event| event.call.number) {
        log.sort_by_key(|event| event.call.number);
    }
}

fn find(log: &[Event], number: u64) -> Option<Call> {
    let index = log.binary_search_by_key(&number, |event| event.call.number).ok()?;
    Some(log[index].call)
}
