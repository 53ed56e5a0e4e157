//! The bytes that a buffer surely covers.
//!
//! A footprint may leave bytes out, and never adds any. So two that overlap are a fault for
//! certain, while columns or fields that only interleave are none.

use std::ops::Range;

use crate::model::{Blocks, Buffer, Collective, CollectiveKind, Memory, Message, Peer, Process};

/// No more of a datatype's layout than this is used.
const MAX_STRIPES: usize = 8;

/// Blocks of equal size at equal distances, at rising addresses. The numbers are wide, as those
/// of a record are multiplied.
#[derive(Clone, Copy, Debug)]
struct Stripes {
    start: i128,
    bytes: i128,
    stride: i128,
    count: i128,
}

impl Stripes {
    fn new(first: i128, bytes: u64, stride: i64, count: u64) -> Option<Self> {
        let (bytes, stride, count) = (i128::from(bytes), i128::from(stride), i128::from(count));
        // No machine has such a buffer, and larger numbers could overflow.
        if bytes == 0 || count == 0 || [bytes, stride.abs(), count].iter().any(|&n| n > 1 << 56) {
            return None;
        }
        let start = first + stride.min(0) * (count - 1);
        let stripes = Self { start, bytes, stride: stride.abs(), count };
        if stripes.stride > bytes {
            return Some(stripes);
        }
        Some(Self { start, bytes: stripes.last().end - start, stride: 1, count: 1 })
    }

    fn block(&self, index: i128) -> Range<i128> {
        let start = self.start + self.stride * index;
        start..start + self.bytes
    }

    fn last(&self) -> Range<i128> {
        self.block(self.count - 1)
    }

    fn touches(&self, range: Range<i128>) -> bool {
        // This is the first block that ends after the range starts.
        let index = ((range.start - self.start - self.bytes).div_euclid(self.stride) + 1).max(0);
        index < self.count && self.block(index).start < range.end
    }

    /// It misses nothing if either is one block, or if their strides are equal.
    fn overlaps(&self, other: &Self) -> bool {
        [(self, other), (other, self)]
            .iter()
            .any(|(a, b)| a.touches(b.block(0)) || a.touches(b.last()))
    }
}

/// It is never empty.
#[derive(Debug)]
pub(super) struct Footprint(Vec<Stripes>);

impl Footprint {
    pub(super) fn of(process: &Process, buffer: &Buffer) -> Option<Self> {
        let datatype = process.datatypes.get(&buffer.datatype).filter(|it| it.size > 0)?;
        let count = u64::try_from(buffer.count).ok().filter(|&count| count > 0)?;
        let is_null = buffer.address == 0 && datatype.true_lower_bound == 0;
        if buffer.memory == Memory::InPlace || is_null {
            return None;
        }
        let at = |offset: i64| i128::from(buffer.address) + i128::from(offset);
        let mut all = Vec::new();
        if i64::try_from(datatype.size) == Ok(datatype.true_extent) {
            let first = at(datatype.true_lower_bound);
            all.extend(Stripes::new(first, datatype.size, datatype.extent, count));
        } else {
            for part in datatype.layout.iter().take(MAX_STRIPES) {
                // These are the first element's blocks, and the first of them in every element.
                all.extend(Stripes::new(at(part.offset), part.bytes, part.stride, part.count));
                if count > 1 && part.count > 0 {
                    all.extend(Stripes::new(at(part.offset), part.bytes, datatype.extent, count));
                }
            }
        }
        (!all.is_empty()).then_some(Self(all))
    }

    pub(super) fn of_message(process: &Process, message: &Message) -> Option<Self> {
        Self::of(process, &message.buffer).filter(|_| message.peer != Peer::Null)
    }

    /// The record has no displacements, so the blocks of a `v` or `w` form could be anywhere.
    pub(super) fn of_first_block(
        process: &Process,
        collective: &Collective,
        blocks: &Blocks,
    ) -> Option<Self> {
        if blocks.for_each_rank.is_some() || collective.kind == CollectiveKind::Neighbor {
            return None;
        }
        Self::of(process, &blocks.buffer)
    }

    /// From its first byte to past its last.
    pub(super) fn bounds(&self) -> Range<i128> {
        let start = self.0.iter().map(|stripes| stripes.start).min().unwrap_or_default();
        start..self.0.iter().map(|stripes| stripes.last().end).max().unwrap_or_default()
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().any(|mine| other.0.iter().any(|theirs| mine.overlaps(theirs)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn stripes_overlap_only_where_they_share_a_byte(
            sides in prop::array::uniform2((0..40i64, 1..5u64, -9..10i64, 1..6u64)),
        ) {
            let [mine, theirs] = sides.map(|(first, bytes, stride, count)| {
                let starts = (0..count as i64).map(|index| first + index * stride);
                starts.flat_map(|start| start..start + bytes as i64).collect::<Vec<_>>()
            });
            let share_a_byte = mine.iter().any(|byte| theirs.contains(byte));
            let [a, b] = sides.map(|(first, bytes, stride, count)| {
                Stripes::new(first.into(), bytes, stride, count).unwrap()
            });
            if a.stride == b.stride || a.count == 1 || b.count == 1 {
                prop_assert_eq!(a.overlaps(&b), share_a_byte);
            } else {
                prop_assert!(share_a_byte || !a.overlaps(&b));
            }
        }
    }
}
