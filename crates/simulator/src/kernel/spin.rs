//! Notices threads that spin on a value which nothing that is running will change.

use std::slice;

use super::{
    Fault,
    abi::Site,
    fibers::MAX_THREADS,
    finding::{Finding, Result},
};

/// After this many volatile or atomic accesses, the running thread lets the others run.
const POLLS_PER_TURN: u32 = 64;
/// This many take a second or a few.
const MAX_FRUITLESS_POLLS: u32 = 1 << 26;

#[derive(Default)]
pub(super) struct Spin {
    polls: u32,
    /// The address that each thread polled at its last turn, and the first bytes there.
    last_seen: Vec<(usize, [u8; 8])>,
    fruitless_polls: u32,
}

impl Spin {
    /// Returns whether it is the other threads' turn.
    pub(super) fn count_poll(&mut self) -> bool {
        self.polls = (self.polls + 1) % POLLS_PER_TURN;
        self.polls == 0
    }

    /// A block has started, or threads have passed a barrier.
    pub(super) fn note_progress(&mut self) {
        self.fruitless_polls = 0;
    }

    /// Is called at each turn. In lockstep, every poll is one.
    pub(super) fn check(
        &mut self,
        site: &Site,
        thread: usize,
        at: usize,
        size: usize,
        is_lockstep: bool,
    ) -> Result {
        let (mut value, size) = ([0; 8], size.min(8));
        // SAFETY: these bytes have just passed the bounds check.
        value[..size].copy_from_slice(unsafe { slice::from_raw_parts(at as *const u8, size) });
        self.last_seen.resize(MAX_THREADS, Default::default());
        let is_unchanged =
            std::mem::replace(&mut self.last_seen[thread], (at, value)) == (at, value);
        let polls = if is_lockstep { 1 } else { POLLS_PER_TURN };
        self.fruitless_polls = if is_unchanged { self.fruitless_polls + polls } else { 0 };
        if self.fruitless_polls < MAX_FRUITLESS_POLLS {
            return Ok(());
        }
        Err(Finding::error(Fault::Barrier, site, "a thread spins on a value that never changes")
            .detail("blocks and kernels run one at a time here, so none can wait for a later one")
            .fix("split the kernel in two at this point; a GPU does not promise that order either"))
    }
}
