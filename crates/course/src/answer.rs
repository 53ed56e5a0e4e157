//! The files that somebody offers for an exercise.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use causes::{Failure, Result, command_name};

use crate::Exercise;

const MAX_BYTES: u64 = 1 << 20;

/// The text of each file that an exercise lets the learner edit, and of no other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer(pub(crate) Vec<(PathBuf, String)>);

impl Answer {
    /// Reads the answer in `folder`. A file that is not there is taken from the starter.
    pub fn read(exercise: &Exercise, folder: &Path) -> Result<Self> {
        let read = |file: &PathBuf| {
            let own = folder.join(file);
            let path = if own.exists() { own } else { exercise.starter().join(file) };
            let text = read_text(&path).map_err(|error| {
                Failure::usage(format!("cannot read {}: {error}", path.display()))
                    .fix("save it as UTF-8 text")
                    .fix(format!("{} reset {}", command_name(), exercise.name))
            })?;
            Ok((file.clone(), as_on_unix(&text)))
        };
        exercise.files.iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// Each file, and its text.
    pub fn files(&self) -> &[(PathBuf, String)] {
        &self.0
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    match File::open(path)?.take(MAX_BYTES + 1).read_to_string(&mut text)? as u64 {
        ..=MAX_BYTES => Ok(text),
        _ => Err(io::Error::other("it is over the limit of 1 MiB")),
    }
}

/// To a shell, a Windows editor's byte-order mark and carriage returns are parts of words.
fn as_on_unix(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}
