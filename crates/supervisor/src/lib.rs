//! Runs a command under a time limit, and leaves none of its processes behind.
//!
//! A [`Job`] hands its output to an [`Observer`] as it arrives. [`output_within`] is the short form
//! for a tool that is only asked a question.
//!
//! ```
//! use std::{process::Command, time::Duration};
//! use supervisor::{Captured, Ending, Job};
//!
//! let mut command = Command::new("sh");
//! command.args(["-c", "sleep 600 & echo started"]);
//! let mut output = Captured::default();
//! let ending = Job::new(command).time_limit(Some(Duration::from_secs(60))).run(&mut output)?;
//! // The `sleep` is gone too.
//! assert!(matches!(ending, Ending::Exited(status) if status.success()));
//! assert_eq!(output.stdout, b"started\n");
//! # std::io::Result::Ok(())
//! ```
//!
//! # How it works
//!
//! MPI launchers put ranks in process groups and sessions of their own, so no one signal reaches
//! them all. A process that gets SIGKILL or SIGSTOP cannot pass it on, either. Each job therefore
//! runs under a small process of its own, the *reaper*:
//!
//! ```text
//! caller ── reaper ── mpirun ─┬─ rank 0
//!                             └─ rank 1
//! ```
//!
//! The reaper adopts the job's orphans, so its descendants are exactly the job's processes.
//!
//! | When | The reaper |
//! |---|---|
//! | The command exits | Kills whatever it left running |
//! | The time limit passes, or the caller is interrupted or dies | Sends SIGTERM to the command, and SIGKILL to everything after a grace period |
//! | The caller is suspended, as by Ctrl-Z | Suspends the job, and resumes it with the caller |
//!
//! The crate prints nothing, and works on Linux only.

mod capture;
mod clock;
mod job;
mod observer;
mod processes;
mod reaper;
mod report;
mod signals;
mod sys;
mod terminal;
mod watch;

pub use capture::{Captured, output_within};
pub use job::{Ending, Job};
pub use observer::{Observer, Stream};
pub use processes::Processes;
