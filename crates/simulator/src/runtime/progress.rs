//! Runs queued work: for a thread that waits, and in the background when none does.
//!
//! Kernels and copies run with the lock held, one at a time. Work that can block, which is a
//! collective or a host function, is polled, and the lock is released between polls.

use std::{
    sync::{Mutex, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use super::{
    Api, Error, Result, Session,
    address_space::{AddressSpace, DeviceView},
    queue::Ticket,
    session::State,
    this_thread,
};
use crate::kernel::{self, Launch};

/// A host that has left its work alone for this long may be waiting for it by other means, such as
/// a flag in pinned memory. On a GPU that would end, so the background thread then runs it all.
const IDLE_TIME: Duration = Duration::from_secs(2);
const SHORTEST_PAUSE: Duration = Duration::from_micros(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(1);
/// Kernels and callbacks get the stack that they would have on the program's main thread.
const STACK_BYTES: usize = 8 << 20;

/// An operation that can block on other ranks. Neither method may block or call the runtime.
pub(crate) trait Collective: Send {
    /// Is first called when its streams have reached it, and then until it is done or has failed.
    fn poll(&mut self) -> Progress;
    /// Whether another rank waits for it, so that it must run though this process does not wait.
    fn is_awaited(&self) -> bool;
}

pub(crate) enum Progress {
    Blocked,
    /// It is not done, but has moved, and should be polled again at once.
    Advanced,
    Done,
    /// The error sticks to the device, as a kernel's fault does.
    Failed(Error),
}

type Action = Box<dyn FnOnce(&mut AddressSpace) + Send>;
/// It is given the state of its device.
pub(super) type Callback = Box<dyn FnOnce(Result) + Send>;

pub(super) enum Work {
    Kernel(Launch),
    Action(Action),
    Callback(Callback),
    RunningCallback(JoinHandle<()>),
    Collective { operation: Box<dyn Collective>, has_started: bool },
}

impl Work {
    pub(super) fn action(action: impl FnOnce(&mut AddressSpace) + Send + 'static) -> Self {
        Self::Action(Box::new(action))
    }

    /// Whether it must go on even if this process does not wait for it.
    fn is_due(&self) -> bool {
        match self {
            Self::Collective { operation, has_started } => *has_started || operation.is_awaited(),
            _ => false,
        }
    }
}

pub(super) struct Job {
    pub(super) device: usize,
    /// Is taken while it runs.
    pub(super) work: Option<Work>,
    pub(super) was_queried: bool,
}

impl State {
    /// Runs what it can of `targets` and what they wait for. Returns whether anything moved.
    pub(super) fn advance(&mut self, targets: &[Ticket]) -> bool {
        let mut moved = false;
        for ticket in self.queue.plan(targets) {
            moved |= self.queue.is_ready(ticket) && self.step(ticket);
        }
        moved
    }

    fn due(&self) -> Vec<Ticket> {
        self.queue.select(|job| job.work.as_ref().is_some_and(Work::is_due))
    }

    /// Runs or polls one operation, and returns whether it moved.
    fn step(&mut self, ticket: Ticket) -> bool {
        let Some(job) = self.queue.job(ticket) else { return false };
        let (device, work) = (job.device, job.work.take());
        let (progress, rest) = match work {
            Some(work) => self.run(work, device),
            // It was lost to a panic, and must not pass for done.
            None => (Progress::Failed(Error::Unknown), None),
        };
        if let Progress::Failed(error) = progress {
            self.devices[device].fault = Some(error);
        }
        match (rest, self.queue.job(ticket)) {
            (Some(rest), Some(job)) => job.work = Some(rest),
            _ => self.queue.finish(ticket),
        }
        !matches!(progress, Progress::Blocked)
    }

    /// Returns how far the work came, and what is left of it.
    fn run(&mut self, work: Work, device: usize) -> (Progress, Option<Work>) {
        let (done, status) = ((Progress::Done, None), self.status(device));
        match work {
            Work::Callback(callback) => {
                self.flush_printed();
                // It gets a thread of its own, as it may wait for the one that is running this.
                let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
                    this_thread(|thread| thread.is_in_callback = true);
                    callback(status);
                });
                match started {
                    Ok(thread) => (Progress::Advanced, Some(Work::RunningCallback(thread))),
                    Err(_) => (Progress::Failed(Error::OperatingSystem), None),
                }
            }
            Work::RunningCallback(thread) if thread.is_finished() => {
                let _ = thread.join();
                done
            }
            Work::RunningCallback(_) => (Progress::Blocked, Some(work)),
            // A device that has faulted drops the rest of its work.
            _ if status.is_err() => done,
            Work::Action(action) => {
                action(&mut self.memory);
                done
            }
            Work::Kernel(launch) => {
                let mut memory = DeviceView { space: &mut self.memory, device };
                match kernel::run(&launch, &mut memory, &mut self.printed) {
                    Ok(()) => done,
                    Err(fault) => {
                        (Progress::Failed(Error::of_fault(fault, self.model.vendor)), None)
                    }
                }
            }
            Work::Collective { mut operation, .. } => match operation.poll() {
                ended @ (Progress::Done | Progress::Failed(_)) => (ended, None),
                progress => (progress, Some(Work::Collective { operation, has_started: true })),
            },
        }
    }

    /// Writes what kernels have printed, through C's buffer so that it follows the host's lines.
    pub(super) fn flush_printed(&mut self) {
        unsafe extern "C" {
            static stdout: *mut libc::FILE;
        }
        let printed = std::mem::take(&mut self.printed);
        if !printed.is_empty() {
            // SAFETY: the length is that of `printed`, and C's library locks its own stream.
            unsafe {
                libc::fwrite(printed.as_ptr().cast(), 1, printed.len(), stdout);
                libc::fflush(stdout);
            }
        }
    }
}

impl Session {
    /// Returns when `targets` are done.
    pub(super) fn wait(&mut self, targets: &[Ticket]) {
        let mut pause = SHORTEST_PAUSE;
        loop {
            let mut moved = self.advance(targets);
            if self.queue.are_done(targets) {
                break;
            }
            // What blocks may be waiting for a collective in another of our streams.
            let due = self.due();
            moved |= self.advance(&due);
            if moved {
                pause = SHORTEST_PAUSE;
                self.last_activity = Instant::now();
            } else {
                self.pause(pause);
                pause = LONGEST_PAUSE.min(2 * pause);
            }
        }
        self.last_activity = Instant::now();
    }

    /// Waits for `targets`, shows what kernels have printed, and reports `device`'s fault.
    pub(super) fn synchronize(&mut self, device: usize, targets: &[Ticket]) -> Result {
        self.wait(targets);
        self.flush_printed();
        self.status(device)
    }

    /// The first query of an operation finds it not ready, and the next one runs it.
    pub(super) fn query(&mut self, device: usize, targets: &[Ticket]) -> Result {
        let mut is_first = false;
        for &ticket in targets {
            if let Some(job) = self.queue.job(ticket) {
                is_first |= !std::mem::replace(&mut job.was_queried, true);
            }
        }
        if !is_first && self.advance(targets) {
            self.last_activity = Instant::now();
        }
        self.status(device)?;
        if !self.queue.are_done(targets) {
            return Err(Error::NotReady);
        }
        self.flush_printed();
        Ok(())
    }

    /// The background thread, which is started with the first work.
    pub(super) fn background_thread(&mut self) -> Result<&thread::Thread> {
        if self.background.is_none() {
            let (lock, api) = (self.lock, self.api);
            let builder = thread::Builder::new().name(super::THREAD_NAME.into());
            let (is_running, wait_until_running) = mpsc::channel();
            let started = builder.stack_size(STACK_BYTES).spawn(move || {
                let _ = is_running.send(());
                run_background(lock, api);
            });
            // A thread takes its name when it runs. Until then it would pass for the program's.
            let _ = wait_until_running.recv();
            self.background = started.ok().map(|started| started.thread().clone());
        }
        self.background.as_ref().ok_or(Error::OperatingSystem)
    }
}

fn run_background(lock: &'static Mutex<State>, api: Api) {
    // A check turns this off, so that no sleep, however long, can pass for a synchronize.
    let runs_when_idle = std::env::var("BOOTCAMP_SIMULATOR_IDLE_WORK").as_deref() != Ok("off");
    loop {
        let mut session = Session::open(lock, api);
        let is_idle = runs_when_idle && session.last_activity.elapsed() > IDLE_TIME;
        let targets = if is_idle { session.queue.select(|_| true) } else { session.due() };
        let is_collective = |job: &Job| matches!(job.work, Some(Work::Collective { .. }));
        let pause = if session.advance(&targets) {
            SHORTEST_PAUSE
        } else if targets.is_empty() && session.queue.select(is_collective).is_empty() {
            IDLE_TIME / 8
        } else {
            LONGEST_PAUSE
        };
        drop(session);
        thread::park_timeout(pause);
    }
}
