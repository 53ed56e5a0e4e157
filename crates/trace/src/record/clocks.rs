//! Puts the times of all processes on rank 0's clock.

use std::collections::HashMap;

use super::format::Header;
use crate::model::{Call, Process, Time};

/// What to add to each process's times. The first process has the clock that counts.
///
/// Processes that share a clock get one offset, so their order is exact. It is the one that
/// `MPI_Init` measured on that node. Before that, the nodes' times of day are taken to agree.
pub(super) fn offsets<'a>(headers: impl Iterator<Item = &'a Header> + Clone) -> Vec<i64> {
    let Some(first) = headers.clone().next() else { return Vec::new() };
    let mut by_clock = HashMap::new();
    if first.rank == 0 {
        by_clock.insert(first.clock_id, 0);
    }
    for header in headers.clone().filter(|header| header.has_clock_offset != 0) {
        by_clock.entry(header.clock_id).or_insert(header.clock_offset);
    }
    let first_offset = *by_clock.entry(first.clock_id).or_insert(0);
    let offset = |header: &Header| {
        let to_first = header.wall_clock_offset.saturating_sub(first.wall_clock_offset);
        *by_clock.entry(header.clock_id).or_insert(to_first.saturating_add(first_offset))
    };
    headers.map(offset).collect()
}

pub(super) fn shift(process: &mut Process, offset: i64) {
    if offset == 0 {
        return;
    }
    let shift = |time: &mut Time| *time = time.saturating_add_signed(offset);
    let shift_call = |call: &mut Call| {
        shift(&mut call.start);
        call.end.iter_mut().for_each(shift);
    };
    shift(&mut process.started);
    shift(&mut process.heartbeat);
    for event in process.log.iter_mut().chain(&mut process.pending) {
        shift_call(&mut event.call);
    }
    for current in &mut process.current {
        shift_call(&mut current.call);
    }
    for span in &mut process.device_spans {
        shift(&mut span.start);
        shift(&mut span.end);
    }
    for incident in &mut process.incidents {
        shift(&mut incident.time);
        incident.during.iter_mut().for_each(|during| shift_call(&mut during.call));
    }
}
