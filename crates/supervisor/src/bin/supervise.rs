//! `supervise [--interactive] [--remote] [--uncaught] [--limit=SECONDS] PROGRAM [ARGUMENT]...`
//!
//! Runs one job, passes its output on, and prints why it ended. This crate's tests signal and
//! suspend this program, which they could not do to themselves.

use std::{
    env,
    error::Error,
    io::{self, Write},
    ops::ControlFlow,
    process::Command,
    time::Duration,
};

use supervisor::{Ending, Job, Observer, Stream};

struct PassOn;

impl Observer for PassOn {
    fn output(&mut self, stream: Stream, bytes: &[u8]) -> ControlFlow<()> {
        let written = match stream {
            Stream::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Stderr => io::stderr().write_all(bytes),
        };
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let program = arguments.iter().position(|argument| !argument.starts_with("--"));
    let (flags, command_line) = arguments.split_at(program.ok_or("name a program to run")?);
    let mut command = Command::new(&command_line[0]);
    command.args(&command_line[1..]);

    let mut job = Job::new(command);
    for flag in flags {
        job = match flag.as_str() {
            "--interactive" => job.interactive(true),
            "--remote" => job.remote(true),
            "--uncaught" => job.catch_signals(false),
            _ => {
                let seconds = flag.strip_prefix("--limit=").ok_or("unknown flag")?;
                job.time_limit(Some(Duration::from_secs(seconds.parse()?)))
            }
        };
    }
    match job.run(&mut PassOn)? {
        Ending::Exited(status) => writeln!(io::stdout(), "ended: {status}")?,
        other => writeln!(io::stdout(), "ended: {other:?}")?,
    }
    Ok(())
}
