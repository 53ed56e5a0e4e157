//! Memory that a node's ranks share. It is divided into slots, and each slot into one array of
//! floats, a lane, for every rank.

use std::{
    mem::MaybeUninit,
    ops::Range,
    ptr::{null_mut, slice_from_raw_parts_mut},
    sync::atomic::{Ordering, fence},
};

use causes::{Failure, Result};
use mpi::{ffi, traits::*};

use crate::World;

/// A multiple of every page size in use. Pinning works on whole pages, and these must be ours alone.
const PAGE: usize = 64 << 10;

pub(super) struct Window {
    node: World,
    handle: ffi::MPI_Win,
    floats: *mut [f32],
    lane_length: usize,
}

impl Window {
    /// `MPI_Win_allocate_shared`, which the `mpi` crate does not wrap. It is a collective, and MPI
    /// itself ends the job if it fails.
    pub(super) fn new(node: World, slots: usize, lane_length: usize) -> Result<Self> {
        let lanes = slots * node.size() as usize;
        // A size that wrapped around would put the lanes outside the window.
        if lane_length > (isize::MAX as usize - 2 * PAGE) / size_of::<f32>() / lanes {
            return Err(Failure::usage("the chunk size is too large for any machine's memory")
                .fix("use chunks of a few MiB"));
        }
        let length = lanes * lane_length;
        let all_bytes = length * size_of::<f32>() + 2 * PAGE;
        let own_bytes = if node.rank() == 0 { all_bytes } else { 0 };
        let (mut base, mut size, mut unit) = (null_mut::<u8>(), 0, 0);
        let mut handle = MaybeUninit::uninit();
        // SAFETY: each call writes only the variables whose addresses it gets.
        let handle = unsafe {
            let (base, info) = ((&raw mut base).cast(), ffi::RSMPI_INFO_NULL);
            ffi::MPI_Win_allocate_shared(
                own_bytes as _,
                1,
                info,
                node.as_raw(),
                base,
                handle.as_mut_ptr(),
            );
            ffi::MPI_Win_shared_query(handle.assume_init(), 0, &mut size, &mut unit, base);
            handle.assume_init()
        };
        // Each rank maps the memory at a different address, so rank 0 chooses the offset for all.
        let mut skipped = base.align_offset(PAGE);
        node.process_at_rank(0).broadcast_into(&mut skipped);
        let floats = slice_from_raw_parts_mut(base.wrapping_add(skipped).cast(), length);
        Ok(Self { node, handle, floats, lane_length })
    }

    pub(super) fn rank(&self) -> usize {
        self.node.rank() as usize
    }

    pub(super) fn ranks(&self) -> usize {
        self.node.size() as usize
    }

    pub(super) fn lane_length(&self) -> usize {
        self.lane_length
    }

    pub(super) fn whole(&self) -> *mut [f32] {
        self.floats
    }

    /// Returns a raw pointer instead of a slice, because other processes and the device write here too.
    pub(super) fn lane(&self, slot: usize, rank: usize, part: Range<usize>) -> *mut [f32] {
        let start = (slot * self.ranks() + rank) * self.lane_length + part.start;
        slice_from_raw_parts_mut(self.floats.cast::<f32>().wrapping_add(start), part.len())
    }

    /// Waits for the node's other ranks. Each then sees what all have written.
    pub(super) fn barrier(&self) {
        fence(Ordering::SeqCst);
        self.node.barrier();
        fence(Ordering::SeqCst);
    }

    pub(super) fn free(mut self) {
        // SAFETY: taking `self` makes this the handle's last use.
        unsafe { ffi::MPI_Win_free(&mut self.handle) };
    }
}
