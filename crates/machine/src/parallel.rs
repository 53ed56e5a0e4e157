//! Runs work on one thread per item. The threads mostly wait for probes and compilers.

use std::{
    panic,
    thread::{self, ScopedJoinHandle},
};

/// Waits for a thread and returns its result. If the thread panicked, the panic continues here.
pub(crate) fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// Applies `work` to all items in parallel, and returns the results in order.
pub(crate) fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    thread::scope(|scope| {
        let threads: Vec<_> = items.iter().map(|item| scope.spawn(|| work(item))).collect();
        threads.into_iter().map(join).collect()
    })
}
