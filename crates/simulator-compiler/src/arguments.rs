//! Reads arguments from the command line, from environment variables and from response files.

use std::{env, fs::File, io::Read};

use causes::{Context, Failure, Result};

/// A response file may name others. This many in all means that one names itself.
const MAX_FILES: usize = 100;
const MAX_FILE_BYTES: u64 = 16 << 20;

pub(crate) fn of_this_program() -> Result<Vec<String>> {
    let not_text = |argument| {
        Failure::usage(format!("the argument {argument:?} is not UTF-8"))
            .fix("rename the file or folder")
    };
    env::args_os().skip(1).map(|argument| argument.into_string().map_err(not_text)).collect()
}

/// The flags in an environment variable, such as `NVCC_APPEND_FLAGS`.
pub(crate) fn in_variable(name: &str) -> Result<Vec<String>> {
    split(&env::var(name).unwrap_or_default(), name)
}

/// Splits text into arguments as a shell would. `origin` names the text in an error.
pub(crate) fn split(text: &str, origin: &str) -> Result<Vec<String>> {
    shlex::split(&text.replace("\r\n", "\n"))
        .ok_or_else(|| Failure::usage(format!("{origin} has a quotation mark that is not closed")))
}

/// The arguments that are still to be parsed.
pub(crate) struct Arguments {
    reversed: Vec<String>,
    files_read: usize,
}

impl Arguments {
    pub(crate) fn new(mut arguments: Vec<String>) -> Self {
        arguments.reverse();
        Self { reversed: arguments, files_read: 0 }
    }

    /// Makes the arguments in a response file the next ones.
    pub(crate) fn insert_file(&mut self, path: &str) -> Result {
        self.files_read += 1;
        if self.files_read > MAX_FILES {
            return Err(Failure::usage(format!("the response file '{path}' includes itself")));
        }
        let mut text = String::new();
        let size = File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES).read_to_string(&mut text))
            .context(format!("cannot read the response file '{path}'"))?;
        if size as u64 == MAX_FILE_BYTES {
            return Err(Failure::usage(format!("the response file '{path}' is over 16 MiB")));
        }
        let text = text.trim_start_matches('\u{feff}');
        self.reversed.extend(split(text, path)?.into_iter().rev());
        Ok(())
    }
}

impl Iterator for Arguments {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        self.reversed.pop()
    }
}
