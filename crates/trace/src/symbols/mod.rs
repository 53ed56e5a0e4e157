//! Turns a recorded stack into the line of the user's own code that made the call.

use std::{fmt, path::Path};

use serde::Serialize;

use crate::model::{Frame, Process, StackId};

/// A place in the source, as far as the program's debug information tells it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Location {
    /// The source file's path.
    pub file: Option<String>,
    /// The line in it.
    pub line: Option<u32>,
    /// The function's name.
    pub function: Option<String>,
}

/// Such as `heat.c:37`, or `in exchange` with no debug information.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_ref().zip(self.line), &self.function) {
            (Some((file, line)), _) => write!(f, "{}:{line}", files::name_of(Path::new(file))),
            (None, Some(function)) => write!(f, "in {function}"),
            (None, None) => f.write_str("at an unknown place"),
        }
    }
}

/// Reads each module's debug information once, for all ranks.
#[derive(Default)]
pub struct Symbols {}

impl Symbols {
    /// The innermost frame of `stack` that is the user's own.
    pub(crate) fn locate(&self, process: &Process, stack: StackId) -> Location {
        match process.frames(stack).first() {
            Some(Frame::Python { file, line, function }) => Location {
                file: Some(file.clone()),
                line: Some(*line),
                function: Some(function.clone()),
            },
            _ => Location::default(),
        }
    }
}
