//! A command, and the options for running it.

use std::{
    io,
    process::{Command, ExitStatus},
    time::Duration,
};

use crate::{Observer, watch};

/// Why a job ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The command exited, or died of a signal that we did not send.
    Exited(ExitStatus),
    /// The time limit passed.
    TimedOut,
    /// We got SIGINT, SIGQUIT, SIGTERM or SIGHUP. The caller should exit soon.
    Interrupted,
    /// [`Observer::should_cancel`] asked for it.
    Cancelled,
}

/// A command to supervise, together with every process that it starts.
#[derive(Debug)]
#[must_use = "a job does nothing until it is run"]
pub struct Job {
    command: Command,
    options: Options,
}

/// Each field is explained at the method of [`Job`] that sets it.
#[derive(Debug)]
pub(crate) struct Options {
    pub(crate) time_limit: Option<Duration>,
    pub(crate) grace_period: Duration,
    pub(crate) input: Option<Vec<u8>>,
    pub(crate) interactive: bool,
    pub(crate) keep_terminal: bool,
    pub(crate) drain_time: Duration,
    pub(crate) merge_output: bool,
    pub(crate) catch_signals: bool,
    pub(crate) remote: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            time_limit: None,
            grace_period: Duration::from_secs(5),
            input: None,
            interactive: false,
            keep_terminal: false,
            drain_time: Duration::ZERO,
            merge_output: false,
            catch_signals: true,
            remote: false,
        }
    }
}

impl Job {
    /// A job with no time limit, which reads from `/dev/null`.
    ///
    /// The job sets the command's three standard streams and its process group itself.
    pub fn new(command: Command) -> Self {
        Self { command, options: Options::default() }
    }

    /// Ends the job once it has run this long. Time spent queued or suspended does not count.
    pub fn time_limit(mut self, limit: Option<Duration>) -> Self {
        self.options.time_limit = limit;
        self
    }

    /// Sets the time between SIGTERM and SIGKILL. With zero, only SIGKILL is sent.
    ///
    /// The default is 5 s, in which a launcher can end its ranks on other nodes.
    pub fn grace_period(mut self, period: Duration) -> Self {
        self.options.grace_period = period;
        self
    }

    /// Writes these bytes to the job's standard input, which is a pipe, and then closes it.
    pub fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.options.input = Some(bytes.into());
        self
    }

    /// Runs the job as a shell would run a user's own program.
    ///
    /// It inherits our standard input, and may read from our terminal. If our standard output is a
    /// terminal, the job's is one too, so that C's stdio stays line-buffered.
    pub fn interactive(mut self, on: bool) -> Self {
        self.options.interactive = on;
        self
    }

    /// Keeps an interactive job off our terminal, so that Ctrl-C reaches only the caller.
    ///
    /// What is typed reaches the job through a pipe.
    pub fn keep_terminal(mut self, on: bool) -> Self {
        self.options.keep_terminal = on;
        self
    }

    /// Before the job is signalled, waits until its output has paused, for this long at most.
    ///
    /// A launcher takes a moment to pass on what its ranks have printed.
    pub fn drain_time(mut self, time: Duration) -> Self {
        self.options.drain_time = time;
        self
    }

    /// Sends standard error to standard output, as `2>&1` does, which keeps the two in order.
    pub fn merge_output(mut self, on: bool) -> Self {
        self.options.merge_output = on;
        self
    }

    /// Whether Ctrl-C and the like give [`Ending::Interrupted`], which is the default.
    ///
    /// Otherwise they have their usual effect on the caller. Either way, pressing Ctrl-C again after a
    /// second kills the caller. If it dies, the job is still ended.
    pub fn catch_signals(mut self, on: bool) -> Self {
        self.options.catch_signals = on;
        self
    }

    /// Says that a scheduler's daemons start the ranks, as under `srun` or `flux run`.
    ///
    /// Ctrl-Z cannot suspend such ranks. Suspended time therefore counts, and at the time limit the
    /// caller is resumed to end the job.
    pub fn remote(mut self, on: bool) -> Self {
        self.options.remote = on;
        self
    }

    /// Runs the job to its end. When this returns, none of its processes is left.
    ///
    /// Fails only if the command cannot be started or waited for. Several threads may run jobs at once.
    pub fn run(mut self, observer: &mut dyn Observer) -> io::Result<Ending> {
        watch::run(&mut self.command, self.options, observer)
    }
}
