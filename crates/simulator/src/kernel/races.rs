//! Finds two threads that use the same bytes, one of them writing, with no barrier in between.
//!
//! Threads run one after another here, so a race would otherwise give the same result every time,
//! and often the intended one. Each 4-byte word has a *shadow*, which records its last access.

use std::{mem, slice};

use super::{
    Fault, Launch,
    abi::{Access, Site},
    fibers::MAX_THREADS,
    finding::{Finding, Result, coordinates, unflatten},
};

/// Time, which moves on whenever threads are synchronised.
pub(super) struct Clock {
    now: u64,
    launch_began: u64,
    block_began: u64,
    barrier_passed: u64,
    /// When each thread last took part in a warp call.
    warp_synchronized: Vec<u64>,
}

impl Clock {
    pub(super) fn begin_block(&mut self) {
        self.pass_barrier();
        self.block_began = self.now;
    }

    pub(super) fn pass_barrier(&mut self) {
        self.now += 1;
        self.barrier_passed = self.now;
    }

    pub(super) fn synchronize_warps(&mut self, threads: &[u16]) {
        self.now += 1;
        for &thread in threads {
            self.warp_synchronized[usize::from(thread)] = self.now;
        }
    }
}

/// An access: its time, thread and site, and which bytes of the word it used.
#[derive(Clone, Copy)]
struct Record(u64);

impl Record {
    const MAX_SITE: u32 = (1 << 14) - 1;

    fn new(time: u64, thread: usize, site: u32, bytes: u64) -> Self {
        Self(time << 28 | (thread as u64) << 18 | u64::from(site) << 4 | bytes)
    }

    fn time(self) -> u64 {
        self.0 >> 28
    }

    fn thread(self) -> usize {
        (self.0 >> 18) as usize % MAX_THREADS
    }

    fn site(self) -> usize {
        (self.0 >> 4) as usize & Self::MAX_SITE as usize
    }

    fn bytes(self) -> u64 {
        self.0 & 15
    }
}

/// What lasts from launch to launch. Records of an earlier launch are ignored, so any shadow can
/// be used again without being cleared.
#[derive(Default)]
pub(super) struct History {
    time: u64,
    spare_shadows: Vec<Vec<u64>>,
}

/// The last write of each word of a region. In shared memory, a read of each is kept too.
#[derive(Default)]
pub(super) struct Shadow {
    writes: Vec<u64>,
    reads: Vec<u64>,
}

/// The access that is checked. `offset` counts from the start of its region.
pub(super) struct Current<'a> {
    pub(super) site: &'a Site,
    pub(super) thread: usize,
    pub(super) offset: usize,
    pub(super) size: usize,
    pub(super) backing: usize,
}

pub(super) struct Races<'a> {
    pub(super) clock: Clock,
    /// The sites that the launch has used, in the order of their numbers.
    pub(super) sites: Vec<&'a Site>,
    /// A kernel with both may order its threads by flags or locks, which we cannot follow.
    pub(super) has_fenced: bool,
    pub(super) has_polled: bool,
    /// It is printed at the end of the launch, unless an error is.
    pub(super) warning: Option<([u32; 3], Box<Finding>)>,
    pub(super) block_index: [u32; 3],
    launch: &'a Launch,
    history: &'a mut History,
    overwrite: Option<Overwrite<'a>>,
}

/// A write over another thread's. It is harmless if it leaves the bytes as they were.
struct Overwrite<'a> {
    access: Current<'a>,
    before: Vec<u8>,
    earlier: Record,
    is_shared: bool,
}

impl<'a> Races<'a> {
    pub(super) fn new(launch: &'a Launch, history: &'a mut History) -> Self {
        let now = history.time + 1;
        let clock = Clock {
            now,
            launch_began: now,
            block_began: now,
            barrier_passed: now,
            warp_synchronized: vec![0; MAX_THREADS],
        };
        Self {
            clock,
            sites: Vec::new(),
            has_fenced: false,
            has_polled: false,
            warning: None,
            block_index: [0; 3],
            launch,
            history,
            overwrite: None,
        }
    }

    pub(super) fn new_shadow(&mut self, bytes: usize, is_shared: bool) -> Shadow {
        let words = bytes.div_ceil(4);
        let spares = &mut self.history.spare_shadows;
        let mut take = || match spares.iter().position(|spare| spare.len() >= words) {
            Some(smallest) => spares.remove(smallest),
            None => vec![0; words],
        };
        Shadow { writes: take(), reads: if is_shared { take() } else { Vec::new() } }
    }

    /// Ends the launch, and keeps its largest shadows, whose pages are costly to map again.
    pub(super) fn finish(&mut self, shadows: impl Iterator<Item = Shadow>) {
        self.history.time = self.clock.now;
        let spares = &mut self.history.spare_shadows;
        spares.extend(shadows.flat_map(|shadow| [shadow.writes, shadow.reads]));
        spares.retain(|spare| !spare.is_empty());
        spares.sort_by_key(Vec::len);
        spares.drain(..spares.len().saturating_sub(8));
    }

    #[inline(always)]
    pub(super) fn check(&mut self, shadow: &mut Shadow, access: Current<'a>) -> Result {
        // Most accesses to global memory are to one whole word that this launch has not written.
        let is_global_word =
            access.size == 4 && access.offset.is_multiple_of(4) && shadow.reads.is_empty();
        let (site, write) = (access.site, &mut shadow.writes[access.offset / 4]);
        if !is_global_word
            || Record(*write).time() >= self.clock.launch_began
            || !Self::is_followed(site)
        {
            return self.check_each_word(shadow, access);
        }
        if site.access.writes() {
            *write = Record::new(self.clock.now, access.thread, site.number.get(), 0b1111).0;
        }
        Ok(())
    }

    /// Locks are built from accesses that may race, and a record has room for only so many sites.
    #[inline(always)]
    fn is_followed(site: &Site) -> bool {
        site.access != Access::Synchronizing && site.number.get() <= Record::MAX_SITE
    }

    #[inline(never)]
    fn check_each_word(&mut self, shadow: &mut Shadow, access: Current<'a>) -> Result {
        let (site, end) = (access.site, access.offset + access.size);
        if !Self::is_followed(site) {
            return Ok(());
        }
        let is_shared = !shadow.reads.is_empty();
        let mut conflict = None;
        for word in access.offset / 4..end.div_ceil(4) {
            let (first, last) = (access.offset.saturating_sub(word * 4), (end - word * 4).min(4));
            let bytes = (1 << last) - (1 << first);
            let record = Record::new(self.clock.now, access.thread, site.number.get(), bytes);
            let write = Record(shadow.writes[word]);
            if self.conflicts(write, record, site) {
                conflict = Some(write);
            }
            if site.access.writes() {
                shadow.writes[word] = record.0;
            }
            let Some(slot) = shadow.reads.get_mut(word) else { continue };
            let read = Record(*slot);
            if site.access.writes() && read.time() >= self.clock.block_began {
                conflict = if self.conflicts(read, record, site) { Some(read) } else { conflict };
            } else if read.time() < self.clock.block_began || !self.is_unordered(read, record) {
                // Another thread's read is kept, or this thread's own write would hide it.
                *slot = if site.access.writes() { 0 } else { record.0 };
            }
        }
        // Each block has shared memory of its own.
        match conflict.filter(|earlier| !is_shared || earlier.time() >= self.clock.block_began) {
            Some(earlier) => self.judge(access, earlier, is_shared),
            None => Ok(()),
        }
    }

    /// Whether nothing makes the earlier access happen before the later one.
    #[inline]
    fn is_unordered(&self, earlier: Record, later: Record) -> bool {
        let (clock, time) = (&self.clock, earlier.time());
        if time < clock.barrier_passed {
            return (clock.launch_began..clock.block_began).contains(&time);
        }
        earlier.thread() != later.thread()
            && !(self.are_in_one_warp(earlier, later)
                && time < clock.warp_synchronized[later.thread()])
    }

    fn are_in_one_warp(&self, earlier: Record, later: Record) -> bool {
        earlier.time() >= self.clock.block_began
            && (earlier.thread() ^ later.thread()) < self.launch.warp_size as usize
    }

    #[inline]
    fn conflicts(&self, earlier: Record, later: Record, site: &Site) -> bool {
        if earlier.bytes() & later.bytes() == 0 || !self.is_unordered(earlier, later) {
            return false;
        }
        let (first, second) = (self.sites[earlier.site() - 1].access, site.access);
        let are_atomic = !first.is_plain() && !second.is_plain();
        let are_volatile = first.is_volatile() && second.is_volatile();
        // The lanes of a warp take turns at each volatile access, as lanes in lockstep do.
        if are_volatile { !self.are_in_one_warp(earlier, later) } else { !are_atomic }
    }

    #[cold]
    fn judge(&mut self, access: Current<'a>, earlier: Record, is_shared: bool) -> Result {
        let (first, second) = (self.sites[earlier.site() - 1].access, access.site.access);
        if self.has_fenced && self.has_polled {
            return Ok(());
        }
        if first.writes() && matches!(second, Access::Write | Access::VolatileWrite) {
            let before = contents(&access).to_vec();
            self.overwrite = Some(Overwrite { access, before, earlier, is_shared });
        } else if is_shared || second.writes() {
            return Err(self.describe(&access, earlier, is_shared));
        } else if self.warning.is_none() && second == Access::Read {
            // Many correct algorithms read a flag in global memory that others may be setting.
            let mut warning = self.describe(&access, earlier, is_shared);
            warning.fault = None;
            self.warning = Some((self.block_index, warning));
        }
        Ok(())
    }

    /// Judges the last write over another thread's, now that its value can be seen.
    #[inline(always)]
    pub(super) fn check_overwrite(&mut self) -> Result {
        if self.overwrite.is_none() { Ok(()) } else { self.judge_overwrite() }
    }

    #[cold]
    fn judge_overwrite(&mut self) -> Result {
        match mem::take(&mut self.overwrite) {
            Some(it) if contents(&it.access) != it.before => {
                Err(self.describe(&it.access, it.earlier, it.is_shared))
            }
            _ => Ok(()),
        }
    }

    fn describe(&self, access: &Current<'_>, earlier: Record, is_shared: bool) -> Box<Finding> {
        let other_site = self.sites[earlier.site() - 1];
        let (mine, theirs) = (access.site.access.noun(), other_site.access.noun());
        let other = coordinates(unflatten(earlier.thread(), self.launch.block));
        let is_other_block = earlier.time() < self.clock.block_began;
        let (whose, fix) = if is_other_block {
            (
                " of another block",
                "use an atomic, write to a second array, or split the kernel in two",
            )
        } else {
            (
                "",
                "put __syncthreads() between them, use an atomic, or give each thread its own element",
            )
        };
        let memory = if is_shared { "shared" } else { "global" };
        Finding::error(Fault::Race, access.site, format!("a race on {memory} memory"))
            .by(access.thread)
            .detail(format!(
                "this {mine} and the {theirs} at {other_site}, by thread {other}{whose}, \
                 use the same bytes in no fixed order"
            ))
            .fix(fix)
            .detail(" or: if the race is intended, set BOOTCAMP_SIMULATOR_CHECKS=off")
    }
}

fn contents<'a>(access: &'a Current<'_>) -> &'a [u8] {
    // SAFETY: these bytes passed the bounds check, and an overwrite is judged before any `free`.
    unsafe { slice::from_raw_parts(access.backing as *const u8, access.size) }
}
