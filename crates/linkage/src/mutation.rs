//! Corrupts valid input, for the parsers' property tests.

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Overwrites a few runs of bytes, and sometimes truncates the result.
pub(crate) fn of(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    // Runs of 0 and 255 produce the sizes and offsets that cause overflows.
    let byte = prop_oneof![Just(0), Just(255), any::<u8>()];
    // Headers are at the start of a file, so most edits go there.
    let reach = prop_oneof![Just(128), Just(4096), Just(usize::MAX)];
    let edits = prop::collection::vec((any::<Index>(), reach, 1..=8usize, byte), 1..6);
    (edits, prop::option::weighted(0.2, any::<Index>())).prop_map(move |(edits, cut)| {
        let mut bytes = original.clone();
        for (index, reach, length, byte) in edits {
            let start = index.index(bytes.len().min(reach));
            bytes.iter_mut().skip(start).take(length).for_each(|b| *b = byte);
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        bytes
    })
}
