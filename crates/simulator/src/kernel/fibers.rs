//! Fibers, on which GPU threads run. One that waits inside a call keeps its fiber until it goes on.

use std::{
    io,
    num::NonZeroUsize,
    ops::Range,
    ptr::null_mut,
    sync::atomic::{AtomicPtr, Ordering::Relaxed},
};

use corosensei::{Coroutine, Yielder, stack::Stack};

/// The most threads that a block can have.
pub(super) const MAX_THREADS: usize = 1024;
/// The compiler refuses a function whose frame comes near this.
const STACK_BYTES: usize = 256 << 10;
/// A whole number of pages on any machine.
const GUARD_BYTES: usize = 64 << 10;
const SLOT_BYTES: usize = GUARD_BYTES + STACK_BYTES;
/// Room for the frames of a block's threads, which hold what lives across a barrier.
const FRAMES_BYTES: usize = 64 << 20;
const TOTAL_BYTES: usize = MAX_THREADS * SLOT_BYTES + FRAMES_BYTES;

static RUNNING: AtomicPtr<Yielder<(), ()>> = AtomicPtr::new(null_mut());

/// All stacks and frames, in one range, so that one comparison tells whether an address is in them.
pub(super) struct Stacks {
    start: usize,
    /// How many of them have been made writable.
    usable: usize,
}

impl Stacks {
    pub(super) fn reserve() -> io::Result<Self> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new mapping changes no memory that is in use.
        let start = unsafe { libc::mmap(null_mut(), TOTAL_BYTES, libc::PROT_NONE, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let stacks = Self { start: start as usize, usable: 0 };
        make_writable(stacks.frames())?;
        Ok(stacks)
    }

    pub(super) fn addresses(&self) -> Range<usize> {
        self.start..self.start + TOTAL_BYTES
    }

    pub(super) fn frames(&self) -> Range<usize> {
        self.start + TOTAL_BYTES - FRAMES_BYTES..self.start + TOTAL_BYTES
    }

    fn get(&mut self, index: usize) -> io::Result<FiberStack> {
        assert!(index < MAX_THREADS && index <= self.usable);
        let slot = self.start + index * SLOT_BYTES;
        if index == self.usable {
            make_writable(slot + GUARD_BYTES..slot + SLOT_BYTES)?;
            self.usable += 1;
        }
        // Stacks whose tops had the same low bits would all compete for the same few cache lines.
        let stagger = index * 320 % (32 << 10);
        Ok(FiberStack(slot..slot + SLOT_BYTES - stagger))
    }
}

fn make_writable(pages: Range<usize>) -> io::Result<()> {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    // SAFETY: both callers give pages of the stacks' own mapping.
    match unsafe { libc::mprotect(pages.start as *mut _, pages.len(), access) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

struct FiberStack(Range<usize>);

// SAFETY: the range starts with a guard, is writable above it, and ends on a multiple of 64.
unsafe impl Stack for FiberStack {
    fn base(&self) -> NonZeroUsize {
        NonZeroUsize::new(self.0.end).unwrap_or(NonZeroUsize::MIN)
    }

    fn limit(&self) -> NonZeroUsize {
        NonZeroUsize::new(self.0.start).unwrap_or(NonZeroUsize::MIN)
    }
}

/// The fibers of one launch. Each calls `work` again and again, and suspends after each call.
pub(super) struct Fibers<'a> {
    stacks: &'a mut Stacks,
    work: fn(),
    fibers: Vec<Coroutine<(), (), (), FiberStack>>,
}

impl<'a> Fibers<'a> {
    pub(super) fn new(stacks: &'a mut Stacks, work: fn()) -> Self {
        Self { stacks, work, fibers: Vec::new() }
    }

    /// Adds a fiber, and returns its index.
    pub(super) fn add(&mut self) -> io::Result<u32> {
        let (index, work) = (self.fibers.len(), self.work);
        self.fibers.push(Coroutine::with_stack(self.stacks.get(index)?, move |yielder, ()| {
            RUNNING.store((&raw const *yielder).cast_mut(), Relaxed);
            loop {
                work();
                // SAFETY: this is a fiber.
                unsafe { suspend() };
            }
        }));
        Ok(index as u32)
    }

    /// Runs a fiber until it suspends.
    #[inline]
    pub(super) fn resume(&mut self, index: u32) {
        self.fibers[index as usize].resume(());
    }
}

impl Drop for Fibers<'_> {
    fn drop(&mut self) {
        for fiber in &mut self.fibers {
            // SAFETY: nothing on a suspended fiber needs to be dropped, as `suspend` requires.
            unsafe { fiber.force_reset() };
        }
    }
}

/// Returns to [`Fibers::resume`].
///
/// # Safety
/// The caller runs on a fiber, and holds nothing that must be dropped: it may never be resumed.
#[inline]
pub(super) unsafe fn suspend() {
    let yielder = RUNNING.load(Relaxed);
    // SAFETY: each fiber stores its own yielder whenever it starts or goes on.
    unsafe { &*yielder }.suspend(());
    RUNNING.store(yielder, Relaxed);
}
