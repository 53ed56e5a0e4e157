//! The command's side: starts a probe, and waits until it answers, dies or times out.

use std::{env, io, mem, ops::ControlFlow, time::Duration};

use causes::{Cause, Context, Failure, Result};
use serde::de::DeserializeOwned;
use supervisor::{Ending, Job, Observer, Processes, Stream};
use toolkits::{Env, PROBE_TIMEOUT_VARIABLE};

use super::wire::{Message, PREFIX, Request};

/// The command's hidden verb that must call [`serve`](super::serve) with its one argument.
pub const VERB: &str = "probe";

/// How many lines of a library's own output a failure quotes.
const LINES_QUOTED: usize = 8;
/// A longer line is cut here, so that a library's endless output cannot fill the memory.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Runs one probe in this environment. `None` means that no such library is installed.
pub(crate) fn ask<T: DeserializeOwned>(env: &Env, request: &Request) -> Result<Option<T>> {
    let mut transcript = Transcript::new();
    let ending = run(env, request, &mut transcript).context("cannot run a probe")?;
    // A library that crashed may have left its last line unfinished.
    transcript.finish_line();
    let Transcript { answer, call, library_output, .. } = transcript;
    if let Some(answer) = answer {
        return answer;
    }
    let failure = if let Ending::Exited(status) = ending {
        let verb = if status.code().is_some() { "gave up" } else { "crashed" };
        Failure::new(format!("{verb} in {call}: {status}"))
            .fix("take any other copy of the library off LD_LIBRARY_PATH, or reinstall it")
    } else {
        let seconds = env.probe_timeout().as_secs_f64();
        Failure::new(format!("hung in {call}: no answer in {seconds} s"))
            .fix(format!("if it is only slow, set {PROBE_TIMEOUT_VARIABLE}={}", seconds * 4.0))
            .fix("try another node, and report this one")
    };
    Err(library_output.into_iter().fold(failure.because(Cause::DriverBroken), Failure::detail))
}

fn run(env: &Env, request: &Request, observer: &mut dyn Observer) -> io::Result<Ending> {
    let mut command = env.command(env::current_exe()?);
    command.args([VERB, &serde_json::to_string(request)?]);
    Job::new(command)
        .time_limit(Some(env.probe_timeout()))
        .grace_period(Duration::ZERO)
        .merge_output(true)
        .catch_signals(false)
        .run(observer)
}

/// What a probe has written so far.
struct Transcript<T> {
    unfinished_line: Vec<u8>,
    /// The library call that the probe announced last.
    call: String,
    library_output: Vec<String>,
    answer: Option<Result<Option<T>>>,
}

impl<T: DeserializeOwned> Transcript<T> {
    fn new() -> Self {
        Self {
            unfinished_line: Vec::new(),
            call: "the probe's start".into(),
            library_output: Vec::new(),
            answer: None,
        }
    }

    fn finish_line(&mut self) {
        let bytes = mem::take(&mut self.unfinished_line);
        let line = String::from_utf8_lossy(&bytes);
        match line.strip_prefix(PREFIX).and_then(|json| serde_json::from_str(json).ok()) {
            Some(Message::Calling(call)) => self.call = call,
            Some(Message::Done(answer)) => self.answer = Some(answer.map_err(Failure::from)),
            None => {
                if self.library_output.len() < LINES_QUOTED && line.contains(char::is_alphanumeric)
                {
                    self.library_output.push(line.into_owned());
                }
            }
        }
    }
}

impl<T: DeserializeOwned> Observer for Transcript<T> {
    fn output(&mut self, _stream: Stream, bytes: &[u8]) -> ControlFlow<()> {
        for &byte in bytes {
            if byte == b'\n' {
                self.finish_line();
            } else if self.unfinished_line.len() < MAX_LINE_BYTES {
                self.unfinished_line.push(byte);
            }
        }
        ControlFlow::Continue(())
    }

    /// A probe that has answered may still hang in the library's clean-up.
    fn should_cancel(&mut self, _processes: &Processes) -> bool {
        self.answer.is_some()
    }
}
