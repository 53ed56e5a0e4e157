//! Runs a launch: its blocks one after another, and the threads of each in rounds.

use std::{
    env, io,
    ptr::{self, null_mut},
    sync::{
        LazyLock, Mutex, PoisonError,
        atomic::{AtomicPtr, Ordering::Relaxed},
    },
};

use super::{
    Fault, GlobalMemory, Launch,
    access::Memory,
    block::{Block, Wait},
    calls::or_stop,
    fibers::{Fibers, Stacks},
    finding::{Finding, print_error},
    races::{History, Races},
    spin::Spin,
};

static IS_CHECKED: LazyLock<bool> =
    LazyLock::new(|| env::var("BOOTCAMP_SIMULATOR_CHECKS").as_deref() != Ok("off"));

/// What launches share. Holding its lock also makes sure that one kernel runs at a time.
static SHARED: Mutex<Option<(Stacks, History)>> = Mutex::new(None);
static RUNNING: AtomicPtr<Grid<'static>> = AtomicPtr::new(null_mut());

/// The launch that is running.
pub(super) struct Grid<'a> {
    pub(super) block: Block<'a>,
    pub(super) memory: Memory<'a>,
    pub(super) spin: Spin,
    pub(super) printed: &'a mut Vec<u8>,
    pub(super) printf_arguments: Vec<u64>,
    launch: &'a Launch,
    thread_idx: *mut [u32; 3],
    fault: Option<Fault>,
}

/// Lends out the running grid. `step` must not suspend, resume or call device code.
#[inline(always)]
pub(super) fn with_grid<T>(step: impl FnOnce(&mut Grid<'static>) -> T) -> T {
    // SAFETY: only code under `run` calls this, on the thread that holds the lock. Fibers never
    // switch inside `step`, so this is the only reference.
    step(unsafe { &mut *RUNNING.load(Relaxed) })
}

/// Runs the kernel to its end, or to its first fault, which it reports on standard error.
/// What the kernel prints is appended to `printed`. The caller has checked the launch's limits.
pub(crate) fn run(
    launch: &Launch,
    memory: &mut dyn GlobalMemory,
    printed: &mut Vec<u8>,
) -> Result<(), Fault> {
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let (stacks, history) = match &mut *shared {
        Some(shared) => shared,
        none => none.insert((Stacks::reserve().map_err(no_stacks)?, History::default())),
    };
    let module = &launch.kernel.module;
    let builtin =
        |name| module.variable(name).map(|it| it.start as *mut [u32; 3]).ok_or(Fault::Trap);
    let (block_idx, thread_idx) = (builtin(c"blockIdx")?, builtin(c"threadIdx")?);
    // SAFETY: each is a variable of the module, of that size, and no other kernel is running.
    unsafe {
        (*builtin(c"gridDim")?, *builtin(c"blockDim")?) = (launch.grid, launch.block);
        for (to, from) in launch.kernel.record().parameters.records().iter().zip(&launch.arguments)
        {
            ptr::copy_nonoverlapping(from.as_ptr(), to.cell, from.len().min(to.size));
        }
    }
    let races = Races::new(launch, history);
    let mut grid = Grid {
        block: Block::new(launch, *IS_CHECKED),
        memory: Memory::new(launch, memory, stacks.addresses(), races, *IS_CHECKED),
        spin: Spin::default(),
        printed,
        printf_arguments: Vec::new(),
        launch,
        thread_idx,
        fault: None,
    };
    RUNNING.store((&raw mut grid).cast(), Relaxed);

    let (mut fibers, mut ready) = (Fibers::new(stacks, run_new_threads), Vec::new());
    let [width, height, depth] = launch.grid;
    for (y, z) in (0..depth).flat_map(|z| (0..height).map(move |y| (y, z))) {
        for x in 0..width {
            // SAFETY: as for the other built-in variables.
            unsafe { *block_idx = [x, y, z] };
            with_grid(|grid| grid.begin_block([x, y, z]));
            run_block(&mut fibers, &mut ready)?;
        }
    }
    if let Some((block, warning)) = grid.memory.races.warning.take() {
        grid.report_in(block, &warning);
    }
    Ok(())
}

fn run_block(fibers: &mut Fibers<'_>, ready: &mut Vec<u16>) -> Result<(), Fault> {
    let faulted = || with_grid(|grid| grid.fault).map_or(Ok(()), Err);
    // One fiber runs thread after thread, until one waits. So a kernel with no barrier needs one.
    let mut fiber = 0;
    while with_grid(|grid| grid.block.started < grid.block.threads.len()) {
        fibers.ensure(fiber).map_err(no_stacks)?;
        with_grid(|grid| grid.block.current_fiber = fiber as u32);
        fibers.resume(fiber);
        faulted()?;
        fiber += 1;
    }
    loop {
        with_grid(|grid| grid.release(ready));
        faulted()?;
        if ready.is_empty() {
            return Ok(());
        }
        for thread in ready.drain(..) {
            fibers.resume(with_grid(|grid| grid.go_on_with(thread.into())));
            faulted()?;
        }
    }
}

/// A fiber's work.
fn run_new_threads() {
    let entry = with_grid(|grid| grid.launch.kernel.record().entry);
    while with_grid(Grid::start_next_thread) {
        // SAFETY: the arguments and the built-in variables are set, and each access is checked.
        unsafe { entry() };
        or_stop(|grid| grid.memory.races.check_overwrite());
    }
}

fn no_stacks(error: io::Error) -> Fault {
    print_error(&format!(
        "simulator: error: there is no memory for the threads' stacks: {error}\n  \
         fix: raise `ulimit -v`, as they need 320 MiB of addresses\n"
    ));
    Fault::Trap
}

impl Grid<'_> {
    fn begin_block(&mut self, index: [u32; 3]) {
        self.block.started = 0;
        self.memory.begin_block(index);
        self.spin.note_progress();
    }

    #[inline]
    fn start_next_thread(&mut self) -> bool {
        let Some(thread) = self.block.threads.get(self.block.started) else { return false };
        // SAFETY: it is a variable of the module, and no device code is running.
        unsafe { *self.thread_idx = thread.index };
        self.block.current = self.block.started;
        self.block.started += 1;
        true
    }

    /// Makes a waiting thread the current one, and returns its fiber.
    #[inline]
    fn go_on_with(&mut self, number: usize) -> usize {
        let thread = &mut self.block.threads[number];
        thread.wait = Wait::Nothing;
        // SAFETY: as in `start_next_thread`.
        unsafe { *self.thread_idx = thread.index };
        (self.block.current, self.block.current_fiber) = (number, thread.fiber);
        thread.fiber as usize
    }

    fn release(&mut self, ready: &mut Vec<u16>) {
        if self.block.is_synchronizing() {
            self.spin.note_progress();
        }
        match self.block.release(ready, &mut self.memory.races.clock) {
            Ok(None) => {}
            Ok(Some(warning)) => self.report(&warning),
            Err(error) => self.stop(&error),
        }
    }

    #[cold]
    pub(super) fn stop(&mut self, error: &Finding) {
        self.report(error);
        self.fault = error.fault;
    }

    pub(super) fn report(&self, finding: &Finding) {
        self.report_in(self.memory.races.block_index, finding);
    }

    fn report_in(&self, block: [u32; 3], finding: &Finding) {
        let thread = &self.block.threads[finding.thread.unwrap_or(self.block.current)];
        finding.report(self.launch.kernel.name(), block, thread.index);
    }
}
