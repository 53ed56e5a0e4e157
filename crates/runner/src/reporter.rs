//! How progress, and the output of the commands that we run, reach the user.

use std::{fmt::Debug, io, panic::RefUnwindSafe};

pub use supervisor::Stream;

/// Receives all that a build or a run has to show.
pub trait Reporter: Debug + Sync + RefUnwindSafe {
    /// One line of progress: a decision and its reason, or a command that is about to run.
    fn note(&self, text: &str);

    /// Bytes that a compiler or a job wrote, as they arrive.
    fn output(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;
}

/// A reporter that shows nothing.
#[derive(Debug)]
pub struct Silent;

impl Reporter for Silent {
    fn note(&self, _: &str) {}

    fn output(&self, _: Stream, _: &[u8]) -> io::Result<()> {
        Ok(())
    }
}
