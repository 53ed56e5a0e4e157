//! Who sent how much to whom, in at most 128 × 128 cells.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::Process;

const MAX_SIDE: u64 = 128;

#[derive(Serialize)]
pub(super) struct Matrix {
    ranks: u64,
    /// How many consecutive ranks share a row or a column.
    ranks_per_cell: u64,
    /// The senders' row, the receivers' column, the bytes and the messages of each cell that has any.
    cells: Vec<[u64; 4]>,
}

impl Matrix {
    pub(super) fn of(processes: &[Process]) -> Self {
        let rank_of = |process: &Process| process.rank.unwrap_or_default();
        let flows =
            || processes.iter().flat_map(|it| it.traffic.iter().map(move |sent| (it, sent)));
        let destinations = flows().map(|(_, sent)| sent.destination);
        let ranks =
            u64::from(processes.iter().map(rank_of).chain(destinations).max().unwrap_or(0)) + 1;
        let ranks_per_cell = ranks.div_ceil(MAX_SIDE);

        let mut sums: BTreeMap<[u64; 2], [u64; 2]> = BTreeMap::new();
        for (process, sent) in flows().filter(|(_, sent)| sent.messages > 0) {
            let cell =
                [rank_of(process), sent.destination].map(|it| u64::from(it) / ranks_per_cell);
            let [bytes, messages] = sums.entry(cell).or_default();
            *bytes = bytes.saturating_add(sent.bytes);
            *messages = messages.saturating_add(sent.messages);
        }
        let cell = |([row, column], [bytes, messages]): ([u64; 2], [u64; 2])| {
            [row, column, bytes, messages]
        };
        Self { ranks, ranks_per_cell, cells: sums.into_iter().map(cell).collect() }
    }
}
