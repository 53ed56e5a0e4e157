//! Records a job's MPI and GPU calls, and judges the record.
//!
//! A small C library is preloaded in each rank, and writes one file for each process. The rest
//! happens here, outside the job:
//!
//! | Stage | Module | Gives |
//! |---|---|---|
//! | Build the library for the program's MPI | `preload` | Its sources, and how to load it |
//! | Read the files | `record` | A [`Job`] |
//! | Find hangs, misuse, crashes and GPU faults | `judge` | Each [`Finding`] |
//! | Turn a stack into the user's file and line | `symbols` | A [`Location`] |
//! | Add up the time | `profile` | A summary, a page and a Perfetto trace |
//!
//! The crate starts no process and prints nothing.

mod coverage;
// The unit tests share tests/support, which names this crate as the other tests do.
#[cfg(test)]
extern crate self as trace;

mod finding;
mod judge;
#[cfg(test)]
mod made_up;
mod model;
pub mod preload;
mod profile;
mod record;
mod symbols;
mod watch;

pub use coverage::Coverage;
pub use finding::{Finding, Report, Severity, Site};
pub use judge::{Ending, judge};
pub use model::Job;
pub use profile::Profile;
pub use symbols::{Location, Symbols};
pub use watch::Watch;
