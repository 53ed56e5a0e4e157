//! Fibers, on which GPU threads run. One that waits at a barrier keeps its fiber until it goes on.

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
/// As large as a page on any machine.
const GUARD_BYTES: usize = 64 << 10;
const SLOT_BYTES: usize = GUARD_BYTES + STACK_BYTES;

static RUNNING: AtomicPtr<Yielder<(), ()>> = AtomicPtr::new(null_mut());

/// All the stacks, in one range, so that one comparison tells whether an address is on a stack.
pub(super) struct Stacks {
    start: usize,
    /// How many of them have been made writable.
    usable: usize,
}

impl Stacks {
    pub(super) fn reserve() -> io::Result<Self> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        let len = MAX_THREADS * SLOT_BYTES;
        // SAFETY: a new mapping changes no memory that is in use.
        let start = unsafe { libc::mmap(null_mut(), len, libc::PROT_NONE, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { start: start as usize, usable: 0 })
    }

    pub(super) fn addresses(&self) -> Range<usize> {
        self.start..self.start + MAX_THREADS * SLOT_BYTES
    }

    fn get(&mut self, index: usize) -> io::Result<FiberStack> {
        assert!(index < MAX_THREADS && index <= self.usable);
        let slot = self.start + index * SLOT_BYTES;
        if index == self.usable {
            let (stack, access) = (slot + GUARD_BYTES, libc::PROT_READ | libc::PROT_WRITE);
            // SAFETY: these pages are in our own mapping.
            if unsafe { libc::mprotect(stack as *mut _, STACK_BYTES, access) } != 0 {
                return Err(io::Error::last_os_error());
            }
            self.usable += 1;
        }
        // Stacks whose tops had the same low bits would all compete for the same few cache lines.
        let stagger = index * 320 % (32 << 10);
        Ok(FiberStack(slot..slot + SLOT_BYTES - stagger))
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

    /// Makes the fiber of this index, if it is the first that does not exist yet.
    pub(super) fn ensure(&mut self, index: usize) -> io::Result<()> {
        if index == self.fibers.len() {
            let work = self.work;
            self.fibers.push(Coroutine::with_stack(self.stacks.get(index)?, move |yielder, ()| {
                RUNNING.store((&raw const *yielder).cast_mut(), Relaxed);
                loop {
                    work();
                    // SAFETY: this is a fiber.
                    unsafe { suspend() };
                }
            }));
        }
        Ok(())
    }

    /// Runs a fiber until it suspends.
    #[inline]
    pub(super) fn resume(&mut self, index: usize) {
        self.fibers[index].resume(());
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
