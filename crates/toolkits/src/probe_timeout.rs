//! Running a tool that may never answer, as `nvidia-smi` does not on a wedged GPU.

use std::{
    io::{self, Read},
    process::{Command, Output, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use causes::Failure;

use crate::Env;

/// The variable that holds [`Env::patience`], in seconds.
pub const PATIENCE_VARIABLE: &str = "BOOTCAMP_PROBE_TIMEOUT";

impl Env {
    /// How long a driver or a tool gets to answer. A cold GPU takes several seconds to start.
    pub fn patience(&self) -> Duration {
        self.chosen_patience().ok().flatten().unwrap_or(Duration::from_secs(15))
    }

    /// The same, if the user has set it.
    pub fn chosen_patience(&self) -> causes::Result<Option<Duration>> {
        let Some(text) = self.get(PATIENCE_VARIABLE) else { return Ok(None) };
        let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
        seconds.map(|seconds| Some(Duration::from_secs_f64(seconds))).ok_or_else(|| {
            Failure::usage(format!("`{text}` is no time limit for a probe ({PATIENCE_VARIABLE})"))
                .fix("give a number of seconds above 0, up to a day")
        })
    }
}

/// Like [`Command::output`], but after `limit` it kills the program and fails with `TimedOut`.
pub fn output_within(command: &mut Command, limit: Duration) -> io::Result<Output> {
    let deadline = Instant::now() + limit;
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let pipes = [read_all(child.stdout.take()), read_all(child.stderr.take())];
    match pipes.map(|pipe| pipe.recv_timeout(deadline.saturating_duration_since(Instant::now()))) {
        [Ok(stdout), Ok(stderr)] => Ok(Output { status: child.wait()?, stdout, stderr }),
        _ => {
            // No `wait`: a process that is stuck inside a driver outlives even this signal.
            child.kill()?;
            Err(io::Error::new(io::ErrorKind::TimedOut, format!("no answer in {limit:?}")))
        }
    }
}

fn read_all(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        sender.send(bytes)
    });
    receiver
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_that_never_answers_is_given_up() {
        let error = output_within(Command::new("sleep").arg("600"), Duration::from_millis(50));
        assert_eq!(error.unwrap_err().kind(), io::ErrorKind::TimedOut);
    }
}
