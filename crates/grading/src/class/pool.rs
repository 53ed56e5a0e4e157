//! Works through a list on several threads, and reports the progress.

use std::{sync::Mutex, thread};

use causes::{Failure, Result};

use crate::{Event, Notify};

/// Calls `test` for each item, `threads` at a time, and returns the items for which it was true.
/// After an error, no further item is started.
pub(super) fn filter<'a, T: Sync>(
    phase: &'static str,
    items: &'a [T],
    threads: usize,
    notify: Notify,
    test: impl Fn(&T) -> Result<bool> + Sync,
) -> Result<Vec<&'a T>> {
    if items.is_empty() {
        return Ok(Vec::new());
    }
    let (queue, done) = (Mutex::new(items.iter()), Mutex::new(0));
    let next = || queue.lock().ok()?.next();
    let report = |done| notify(Event::Progress { phase, done, total: items.len() });
    let work = || {
        let mut selected = Vec::new();
        while let Some(item) = next() {
            match test(item) {
                Ok(true) => selected.push(item),
                Ok(false) => {}
                Err(failure) => {
                    // Emptying the queue stops the other threads.
                    while next().is_some() {}
                    return Err(failure);
                }
            }
            // The lock is held during the report, so that the counts arrive in order.
            if let Ok(mut done) = done.lock() {
                *done += 1;
                report(*done);
            }
        }
        Ok(selected)
    };
    report(0);
    thread::scope(|scope| {
        let threads: Vec<_> =
            (0..threads.clamp(1, items.len())).map(|_| scope.spawn(work)).collect();
        let results = threads.into_iter().map(|thread| {
            thread.join().unwrap_or_else(|_| Err(Failure::new("a grading thread panicked")))
        });
        Ok(results.collect::<Result<Vec<_>>>()?.concat())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_counts_every_item_in_order() {
        let events = Mutex::new(Vec::new());
        let notify = |event| events.lock().unwrap().push(event);
        let items: Vec<u32> = (0..50).collect();
        let mut odd = filter("Testing", &items, 4, &notify, |item| Ok(item % 2 == 1)).unwrap();
        odd.sort();
        assert!(odd.into_iter().copied().eq((1..50).step_by(2)));
        let expected = (0..=50).map(|done| Event::Progress { phase: "Testing", done, total: 50 });
        assert_eq!(*events.lock().unwrap(), expected.collect::<Vec<_>>());
    }
}
