//! Decides which records are the job's ranks.
//!
//! A rank's helper programs inherit the launcher's number for it, and a script may start a second
//! MPI job with the same folder.

use std::collections::HashSet;

use super::format::{Header, UNKNOWN};

pub(super) struct World {
    /// The size of `MPI_COMM_WORLD`, or 0.
    pub(super) size: u32,
    /// The ranks in their order, and then the other processes. A second MPI job's are left out.
    pub(super) members: Vec<Member>,
}

pub(super) struct Member {
    /// Its place among the headers.
    pub(super) index: usize,
    pub(super) rank: Option<u32>,
}

/// The job is the first that started MPI. A number goes to the first process that got it from MPI,
/// or else to the first that got it from the launcher.
pub(super) fn assign(headers: &[Header]) -> World {
    let mut order: Vec<(usize, &Header)> = headers.iter().enumerate().collect();
    order.sort_by_key(|(_, header)| {
        (header.world_size == 0, header.started.saturating_add_signed(header.wall_clock_offset))
    });
    let size = order.first().map_or(0, |(_, header)| header.world_size);
    let mut taken = HashSet::new();
    let mut members = Vec::new();
    for (index, &Header { rank, world_size, .. }) in order {
        let fits = rank != UNKNOWN && (size == 0 || rank < size) && [0, size].contains(&world_size);
        if fits && taken.insert(rank) {
            members.push(Member { index, rank: Some(rank) });
        } else if world_size == 0 {
            members.push(Member { index, rank: None });
        }
    }
    members.sort_by_key(|member| member.rank.unwrap_or(UNKNOWN));
    World { size, members }
}
