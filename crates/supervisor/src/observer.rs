//! What the caller sees of a running job.

use std::ops::ControlFlow;

use crate::Processes;

/// One of a job's two output streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

/// Receives a job's output, and may end the job.
///
/// The methods run on the thread that called [`Job::run`](crate::Job::run), so the time limit is
/// not checked while one of them blocks. They may run jobs of their own.
pub trait Observer {
    /// Takes raw bytes as they arrive, which may be part of a line.
    ///
    /// `Break` closes that pipe, so that the job gets SIGPIPE as it would after `| head`.
    fn output(&mut self, stream: Stream, bytes: &[u8]) -> ControlFlow<()>;

    /// Whether the job waits in a scheduler's queue. While it does, its clock stays at zero.
    fn is_queued(&self) -> bool {
        false
    }

    /// Whether to end the job now, as [`Ending::Cancelled`](crate::Ending::Cancelled).
    ///
    /// This is asked after each piece of output, and about every 50 ms while there is none.
    fn should_cancel(&mut self, _processes: &Processes) -> bool {
        false
    }

    /// Called once after a timeout, an interrupt or a cancellation, before any signal is sent.
    fn before_stop(&mut self) {}

    /// Called after [`before_stop`](Self::before_stop) and the [drain time](crate::Job::drain_time).
    /// Output from here on is the job's answer to our signals.
    fn before_signal(&mut self) {}
}
