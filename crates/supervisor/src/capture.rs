//! Running a tool that may never answer, as `nvidia-smi` does not on a wedged GPU.

use std::{
    io,
    ops::ControlFlow,
    process::{Command, Output},
    time::Duration,
};

use crate::{Ending, Observer, Stream, job::Options, watch};

/// The most that is kept of each stream, so that endless output cannot fill the memory.
const MAX_BYTES: usize = 64 << 20;

/// An observer that keeps a job's output. It closes a stream that passes 64 MiB.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Captured {
    /// What the job wrote to standard output.
    pub stdout: Vec<u8>,
    /// What the job wrote to standard error.
    pub stderr: Vec<u8>,
}

impl Observer for Captured {
    fn output(&mut self, stream: Stream, bytes: &[u8]) -> ControlFlow<()> {
        let kept = match stream {
            Stream::Stdout => &mut self.stdout,
            Stream::Stderr => &mut self.stderr,
        };
        if kept.len() + bytes.len() > MAX_BYTES {
            return ControlFlow::Break(());
        }
        kept.extend_from_slice(bytes);
        ControlFlow::Continue(())
    }
}

/// Like [`Command::output`], but after `limit` it kills the command and fails with `TimedOut`.
///
/// No signal is caught: Ctrl-C ends the caller as usual, and the command's processes with it.
pub fn output_within(command: &mut Command, limit: Duration) -> io::Result<Output> {
    let options = Options {
        time_limit: Some(limit),
        grace_period: Duration::ZERO,
        catch_signals: false,
        ..Options::default()
    };
    let mut output = Captured::default();
    match watch::run(command, options, &mut output)? {
        Ending::Exited(status) => {
            Ok(Output { status, stdout: output.stdout, stderr: output.stderr })
        }
        _ => Err(io::Error::new(io::ErrorKind::TimedOut, format!("no answer in {limit:?}"))),
    }
}
