//! The frames in which threads keep their values while they wait at a barrier with no fiber.

use std::ops::Range;

use super::{
    Fault,
    finding::{Finding, Result},
};

/// Each frame lasts until its block ends.
pub(super) struct Frames {
    area: Range<usize>,
    next: usize,
}

impl Frames {
    pub(super) fn new(area: Range<usize>) -> Self {
        Self { next: area.end, area }
    }

    pub(super) fn begin_block(&mut self) {
        self.next = self.area.start;
    }

    #[inline]
    pub(super) fn allocate(&mut self, size: usize) -> Result<usize> {
        let frame = self.next;
        self.next += size.next_multiple_of(64);
        if self.next > self.area.end {
            let what = "the local variables of a block's threads take more than 64 MiB";
            return Err(Finding::new(Some(Fault::Trap), "at the launch".into(), what.into())
                .fix("launch fewer threads in a block, or move large arrays to global memory"));
        }
        Ok(frame)
    }
}
