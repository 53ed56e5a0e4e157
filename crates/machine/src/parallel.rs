//! Probes and compilers spend their time in other processes, so each gets a thread to wait in.

use std::{
    panic,
    thread::{self, ScopedJoinHandle},
};

/// A thread's result. If it panicked, so does this one, as if there had been no thread.
pub(crate) fn joined<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// `items.map(work)`, all at once.
pub(crate) fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    thread::scope(|scope| {
        let threads: Vec<_> = items.iter().map(|item| scope.spawn(|| work(item))).collect();
        threads.into_iter().map(joined).collect()
    })
}
