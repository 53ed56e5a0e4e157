//! Catches the signals that ask us to end, for as long as a job runs.

use std::{
    mem, ptr,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst},
    },
};

use libc::{c_int, c_void};

const INTERRUPTS: [c_int; 4] = [libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGHUP];
/// A second interrupt this long after the first ends us at once. One that comes sooner is usually
/// the same request, sent to us and to our process group.
const REPEAT_MILLISECONDS: u64 = 1000;

/// A count and not a flag, so that one signal interrupts every running job and no later one.
static CAUGHT: AtomicUsize = AtomicUsize::new(0);
/// When the first interrupt came, in milliseconds of the monotonic clock. Zero means none yet.
static FIRST_CAUGHT_AT: AtomicU64 = AtomicU64::new(0);
static LAST_WAS_CTRL_C: AtomicBool = AtomicBool::new(false);
static HANDLERS: Mutex<Handlers> = Mutex::new(Handlers { jobs: 0, installed: Vec::new() });

/// Handlers belong to the process, so the first job installs them and the last removes them.
struct Handlers {
    jobs: usize,
    installed: Vec<Handler>,
}

/// While this lives, an interrupt is only recorded. A signal that is ignored stays ignored.
pub(crate) struct Interrupts {
    caught_before: usize,
}

impl Interrupts {
    pub(crate) fn catch() -> Self {
        let caught_before = CAUGHT.load(SeqCst);
        let mut handlers = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
        if handlers.jobs == 0 {
            FIRST_CAUGHT_AT.store(0, SeqCst);
            let install = |signal| Handler::install(signal, record);
            handlers.installed = INTERRUPTS.into_iter().filter_map(install).collect();
        }
        handlers.jobs += 1;
        Self { caught_before }
    }

    pub(crate) fn arrived(&self) -> bool {
        CAUGHT.load(SeqCst) != self.caught_before
    }

    /// Stops catching, and says whether an interrupt arrived. None is lost in between.
    pub(crate) fn finish(self) -> bool {
        let caught_before = self.caught_before;
        drop(self);
        CAUGHT.load(SeqCst) != caught_before
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        let mut handlers = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
        handlers.jobs -= 1;
        if handlers.jobs == 0 {
            handlers.installed.clear();
        }
    }
}

/// Whether the latest interrupt was Ctrl-C on the terminal, which signals our whole process group.
pub(crate) fn was_ctrl_c() -> bool {
    LAST_WAS_CTRL_C.load(SeqCst)
}

/// Whether we were started to survive an interrupt, as by `nohup` or by `&` in a script.
pub(crate) fn any_ignored() -> bool {
    INTERRUPTS.into_iter().any(is_ignored)
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: a zeroed `sigaction` is valid, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// A signal handler. Dropping it brings back the action that it replaced.
pub(crate) struct Handler {
    signal: c_int,
    replaced: libc::sigaction,
}

impl Handler {
    /// Makes a signal harmless to us. Unlike ignoring it, this is not inherited by the job.
    pub(crate) fn discard(signal: c_int) -> Option<Self> {
        extern "C" fn do_nothing(_: c_int, _: &libc::siginfo_t, _: *mut c_void) {}
        Self::install(signal, do_nothing)
    }

    /// Does nothing if the signal is ignored.
    fn install(
        signal: c_int,
        function: extern "C" fn(c_int, &libc::siginfo_t, *mut c_void),
    ) -> Option<Self> {
        if is_ignored(signal) {
            return None;
        }
        // SAFETY: a zeroed `sigaction` is valid, and this file's handlers are async-signal-safe.
        unsafe {
            let (mut action, mut replaced): (libc::sigaction, _) = (mem::zeroed(), mem::zeroed());
            action.sa_sigaction = function as libc::sighandler_t;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
            libc::sigaction(signal, &action, &mut replaced);
            Some(Self { signal, replaced })
        }
    }
}

impl Drop for Handler {
    fn drop(&mut self) {
        // SAFETY: this is the action that `sigaction` gave for this signal.
        unsafe { libc::sigaction(self.signal, &self.replaced, ptr::null_mut()) };
    }
}

extern "C" fn record(signal: c_int, info: &libc::siginfo_t, _context: *mut c_void) {
    let now = monotonic_milliseconds();
    if let Err(first) = FIRST_CAUGHT_AT.compare_exchange(0, now, SeqCst, SeqCst)
        && now > first + REPEAT_MILLISECONDS
    {
        // We may be blocked writing to a pager. The reaper ends the job without us.
        // SAFETY: both calls are async-signal-safe.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    LAST_WAS_CTRL_C.store(signal == libc::SIGINT && info.si_code == libc::SI_KERNEL, SeqCst);
    CAUGHT.fetch_add(1, SeqCst);
}

/// An `Instant` does not fit in an atomic, and a signal handler may not take a lock.
fn monotonic_milliseconds() -> u64 {
    // SAFETY: a zeroed `timespec` is valid, and the call is async-signal-safe.
    let time = unsafe {
        let mut time: libc::timespec = mem::zeroed();
        libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time);
        time
    };
    time.tv_sec as u64 * 1000 + time.tv_nsec as u64 / 1_000_000
}
