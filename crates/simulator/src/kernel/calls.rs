//! What device code calls. `include/simulator` and the compiler's `checks.ll` declare these.
//!
//! # Safety
//! Only a kernel that [`run`](super::run) started may call them, with a site of its own module.

use super::{
    Fault, Region,
    abi::{Access, Site},
    access::{Space, out_of_bounds},
    block::Resume,
    fibers::suspend,
    finding::{Finding, Result, print_error},
    grid::{Grid, with_grid},
    printf,
    warp::{Question, WarpCall},
};

type SiteRef = &'static Site;

/// Runs `step` on the grid. If it fails, the launch ends, and this never returns.
#[inline(always)]
pub(super) fn or_stop<T>(step: impl FnOnce(&mut Grid<'static>) -> Result<T>) -> T {
    with_grid(step).unwrap_or_else(|finding| stop(finding))
}

#[cold]
fn stop(finding: Box<Finding>) -> ! {
    with_grid(move |grid| grid.stop(&finding));
    loop {
        // SAFETY: device code runs on a fiber, and the finding has been dropped.
        unsafe { suspend() };
    }
}

/// Makes the running thread wait for what `step` says.
#[inline(always)]
fn wait(step: impl FnOnce(&mut Grid<'static>) -> Result) {
    or_stop(|grid| {
        grid.block.threads[grid.block.current].resume = Resume::Fiber(grid.fiber);
        grid.memory.races.check_overwrite().and_then(|()| step(grid))
    });
    // SAFETY: device code runs on a fiber, and our frames on it own nothing.
    unsafe { suspend() };
}

#[unsafe(no_mangle)]
extern "C" fn __simulator_access(site: SiteRef, address: usize, size: usize) -> usize {
    if size == 0 {
        return address;
    }
    if !site.access.is_plain() {
        return poll(site, address, size);
    }
    with_grid(Grid::follow_row);
    or_stop(|grid| grid.memory.translate(site, grid.block.current, address, size)).0
}

/// A volatile or atomic access. The thread may be waiting for another, so the others get a turn.
#[inline(never)]
fn poll(site: SiteRef, address: usize, size: usize) -> usize {
    let (backing, takes_turn) = or_stop(|grid| {
        grid.memory.races.has_polled = true;
        let (backing, space) = grid.memory.translate(site, grid.block.current, address, size)?;
        // Before Volta, and on AMD, warps run in lockstep, and volatile shared memory relies on it.
        let is_lockstep = site.access.is_volatile() && space == Space::Shared;
        let host_can_write = backing == address && space == Space::Global;
        let takes_turn = is_lockstep || grid.spin.count_poll();
        if takes_turn && !host_can_write && site.access != Access::VolatileWrite {
            grid.spin.check(site, grid.block.current, backing, size, is_lockstep)?;
        }
        Ok((backing, takes_turn))
    });
    if takes_turn {
        __simulator_pause();
    }
    backing
}

#[unsafe(no_mangle)]
extern "C" fn __simulator_pause() {
    wait(|grid| {
        grid.block.wait_for_turn();
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn __simulator_local_overflow(
    site: SiteRef,
    address: usize,
    size: usize,
    start: usize,
    len: usize,
) {
    let array = Region { start, len, backing: start };
    or_stop(|_| Err(out_of_bounds(site, address, size, array, "a local variable")))
}

/// `__syncthreads()`, where the compiler did not turn it into a return.
#[unsafe(no_mangle)]
extern "C" fn __simulator_synchronize(site: SiteRef) {
    __simulator_barrier(site, 0);
}

#[unsafe(no_mangle)]
extern "C" fn __simulator_allocate_frame(size: usize) -> usize {
    or_stop(|grid| {
        let frame = grid.frames.allocate(size)?;
        grid.block.threads[grid.block.current].frame = frame;
        Ok(frame)
    })
}

/// Returns how many threads gave a true predicate.
#[unsafe(no_mangle)]
extern "C" fn __simulator_barrier(site: SiteRef, predicate: i32) -> u32 {
    wait(|grid| grid.block.wait_at_barrier(site, predicate != 0));
    with_grid(|grid| grid.block.barrier_count)
}

/// A mask of 0 stands for the active lanes.
fn ask_warp(site: SiteRef, mask: u64, value: u64, question: Question) -> u64 {
    let mask = Some(mask).filter(|&mask| mask != 0);
    wait(|grid| grid.block.wait_in_warp(WarpCall { site, mask, value, question }));
    with_grid(|grid| grid.block.threads[grid.block.current].answer)
}

#[unsafe(no_mangle)]
extern "C" fn __simulator_shuffle(site: SiteRef, mask: u64, value: u64, lane: u32) -> u64 {
    ask_warp(site, mask, value, Question::ValueOf(lane as usize))
}

#[unsafe(no_mangle)]
extern "C" fn __simulator_vote(site: SiteRef, mask: u64, value: u64, wanted: u64) -> u64 {
    ask_warp(site, mask, value, Question::LanesWith(wanted))
}

#[unsafe(no_mangle)]
extern "C" fn __simulator_fence() {
    with_grid(|grid| grid.memory.races.has_fenced = true);
}

/// Adds an argument for the next `__simulator_printf`, as Rust cannot define a variadic function.
#[unsafe(no_mangle)]
extern "C" fn __simulator_printf_argument(bits: u64) {
    with_grid(|grid| grid.printf_arguments.push(bits));
}

/// Like CUDA's, it returns the number of arguments.
#[unsafe(no_mangle)]
extern "C" fn __simulator_printf(site: SiteRef, format: usize) -> i32 {
    /// A launch's output beyond this is dropped. A GPU's buffer is smaller still.
    const MAX_OUTPUT: usize = 64 << 20;
    or_stop(|grid| {
        let arguments = std::mem::take(&mut grid.printf_arguments);
        if grid.printed.len() > MAX_OUTPUT {
            grid.report(&Finding::warning(site, "printf's output past 64 MiB is dropped"));
            return Ok(-1);
        }
        let Grid { memory, block, printed, .. } = grid;
        let mut read = |address, limit| memory.read_string(site, block.current, address, limit);
        printf::format(printed, &read(format, usize::MAX)?, &arguments, read)?;
        Ok(arguments.len() as i32)
    })
}

#[unsafe(no_mangle)]
extern "C" fn __simulator_assert(
    site: SiteRef,
    condition: usize,
    file: usize,
    line: u32,
    function: usize,
) {
    or_stop(|grid| {
        let thread = grid.block.current;
        let mut read = |address| {
            let text = grid.memory.read_string(site, thread, address, usize::MAX);
            text.map(|text| String::from_utf8_lossy(&text).into_owned())
        };
        let (condition, file, function) = (read(condition)?, read(file)?, read(function)?);
        let [block, thread] = [grid.memory.races.block_index, grid.block.threads[thread].index]
            .map(|[x, y, z]| format!("[{x},{y},{z}]"));
        // These are CUDA's words, which people search for.
        print_error(&format!(
            "{file}:{line}: {function}: block: {block}, thread: {thread} \
             Assertion `{condition}` failed.\n"
        ));
        Err(Finding::error(Fault::Assert, site, "an assertion failed"))
    })
}

#[unsafe(no_mangle)]
extern "C" fn __simulator_trap(site: SiteRef) {
    or_stop(|_| Err(Finding::error(Fault::Trap, site, "the kernel trapped or aborted")))
}

/// A CPU would raise a signal, where a GPU goes on with a meaningless result.
#[unsafe(no_mangle)]
extern "C" fn __simulator_division_by_zero(site: SiteRef) {
    let what = "an integer division by zero, whose result is meaningless";
    with_grid(|grid| grid.report(&Finding::warning(site, what)));
}

#[unsafe(no_mangle)]
extern "C" fn __simulator_malloc(size: usize) -> usize {
    with_grid(|grid| grid.memory.malloc(size))
}

#[unsafe(no_mangle)]
extern "C" fn __simulator_free(site: SiteRef, address: usize) {
    or_stop(|grid| grid.memory.free(site, address));
}

/// A clock of 1 GHz.
#[unsafe(no_mangle)]
extern "C" fn __simulator_clock() -> u64 {
    static START: std::sync::LazyLock<std::time::Instant> =
        std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_nanos() as u64
}
