//! NCCL and RCCL, which have the same calls under the same names.
//!
//! Each pair of ranks shares a Unix socket, whether they are in one process or in two. The sockets
//! have abstract names, so they need no file and no network, only one network namespace.
//!
//! | Module | Does |
//! |---|---|
//! | `api_*` | The exported functions, which check their arguments |
//! | `bootstrap` | Finds the other ranks by the unique id, and connects them |
//! | `group` | Collects a thread's calls until `ncclGroupEnd`, and puts them on their streams |
//! | `call` | Says which bytes a call sends to each rank, and what it does with those that it gets |
//! | `queue` | Runs a communicator's operations in order, as their streams reach them |
//! | `deadlock` | Finds ranks that wait for one another |
//!
//! Where the real library would hang for ever, this one says why on standard error, and fails as
//! soon as the hang is certain.

mod api_collectives;
mod api_communicators;
mod api_init;
mod bootstrap;
mod call;
mod communicator;
mod deadlock;
mod error;
mod group;
mod link;
mod log;
mod queue;
mod reduce;
mod signature;
mod small_float;
mod socket;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex` even after a panic, which the program has seen as `ncclInternalError`.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
