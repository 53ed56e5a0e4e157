//! Runs other programs, and prints.

use std::{
    io::{self, Write},
    process::Command,
};

use causes::{Context, Failure, Result};

/// Why this program stops early.
#[derive(Debug)]
pub(crate) enum Stop {
    /// An error that is still to be printed.
    Failed(Failure),
    /// The error has been printed, usually by a compiler. This is the exit status.
    Reported(u8),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

pub(crate) type Outcome<T = ()> = std::result::Result<T, Stop>;

/// Runs a command, whose output goes to the user.
pub(crate) fn run(command: &mut Command) -> Outcome {
    let program = command.get_program().display().to_string();
    let status = command.status().context(format!("cannot start {program}"))?;
    match status.code() {
        Some(0) => Ok(()),
        Some(code) => Err(Stop::Reported(code as u8)),
        None => Err(Failure::new(format!("{program} ended with {status}")).into()),
    }
}

/// Runs a command, and returns its standard output.
pub(crate) fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().context(format!("cannot start {program}"))?;
    if !output.status.success() {
        return Err(Failure::new(format!("{program} failed"))
            .detail(format!("$ {}", command_line(command)))
            .detail(String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A command as it would be typed in a shell.
pub(crate) fn command_line(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    quoted(words.map(|word| word.to_string_lossy()))
}

/// Joins arguments, and quotes those that need it.
pub(crate) fn quoted(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quote = |word: &str| {
        // shlex would also quote `-std=c++17`, which no shell needs.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_./=:,+-".contains(c);
        if !word.is_empty() && word.chars().all(is_plain) {
            return word.to_owned();
        }
        shlex::try_quote(word).unwrap_or(word.into()).into_owned()
    };
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// Writes to standard output. Unlike `print!`, it does not panic when piped into `head`.
pub(crate) fn print(text: &str) -> Outcome {
    let mut output = io::stdout();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result.context("cannot write to standard output")?),
    }
}

/// Writes a line to standard error.
pub(crate) fn note(line: &str) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
