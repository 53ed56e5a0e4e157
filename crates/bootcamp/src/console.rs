//! Standard output and standard error. Results go to the first, and progress to the second.

use std::{
    fmt::Display,
    io::{self, Write},
};

use causes::{Context, Result};
use runner::{Reporter, Request, Setting, Stream};

/// Shows what the libraries report.
#[derive(Debug)]
pub(crate) struct Console;

impl Reporter for Console {
    fn note(&self, text: &str) {
        note(text);
    }

    fn output(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            // A prompt has no newline, so it would otherwise wait in Rust's line buffer.
            Stream::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Stderr => io::stderr().write_all(bytes),
        }
    }
}

/// Like [`Console`], but standard output is kept for our JSON.
#[cfg(feature = "tracer")]
#[derive(Debug)]
pub(crate) struct StderrConsole;

#[cfg(feature = "tracer")]
impl Reporter for StderrConsole {
    fn note(&self, text: &str) {
        note(text);
    }

    fn output(&self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        Console.output(Stream::Stderr, bytes)
    }
}

/// The setting for `request`, with its progress shown here.
pub(crate) fn setting(request: Request) -> Result<Setting> {
    Setting::load(request, &Console)
}

/// Writes a result to standard output. A reader that has gone, as after `| head`, is no error.
pub(crate) fn print(text: &str) -> Result {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes a line of progress. A closed stream is no reason to abandon a running job.
pub(crate) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}
