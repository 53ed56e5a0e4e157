//! Catches the signals that ask us to end, for as long as a job runs.

use std::{
    mem, ptr,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use libc::{c_int, c_void};

const INTERRUPTS: [c_int; 4] = [libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGHUP];

/// A count and not a flag, so that one signal interrupts every running job and no later one.
static CAUGHT: AtomicUsize = AtomicUsize::new(0);
static LAST_CAME_FROM_TERMINAL: AtomicBool = AtomicBool::new(false);
static HANDLERS: Mutex<Handlers> = Mutex::new(Handlers { jobs: 0, replaced: Vec::new() });

/// Handlers belong to the process, so the first job installs them and the last removes them.
struct Handlers {
    jobs: usize,
    replaced: Vec<(c_int, libc::sigaction)>,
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
            let wanted = INTERRUPTS.into_iter().filter(|&signal| !is_ignored(signal));
            handlers.replaced = wanted.map(|signal| (signal, install(signal))).collect();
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
            for (signal, action) in handlers.replaced.drain(..) {
                // SAFETY: this is the action that `sigaction` gave for this signal.
                unsafe { libc::sigaction(signal, &action, ptr::null_mut()) };
            }
        }
    }
}

/// Whether the latest interrupt was a key such as Ctrl-C, which signals our whole process group.
pub(crate) fn came_from_terminal() -> bool {
    LAST_CAME_FROM_TERMINAL.load(SeqCst)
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

/// Installs [`record`], and returns the action that it replaces.
fn install(signal: c_int) -> libc::sigaction {
    // SAFETY: a zeroed `sigaction` is valid, and the handler only touches atomics.
    unsafe {
        let (mut action, mut replaced): (libc::sigaction, _) = (mem::zeroed(), mem::zeroed());
        action.sa_sigaction = record as *const () as libc::sighandler_t;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
        libc::sigaction(signal, &action, &mut replaced);
        replaced
    }
}

extern "C" fn record(_signal: c_int, info: &libc::siginfo_t, _context: *mut c_void) {
    LAST_CAME_FROM_TERMINAL.store(info.si_code == libc::SI_KERNEL, SeqCst);
    CAUGHT.fetch_add(1, SeqCst);
}
