//! The reasons why a file cannot be read as a program or shared library.

use std::{fmt, io, path::Path};

use causes::Failure;

/// Why a path is not a usable program or shared library. It displays as a predicate, such as "is a
/// folder", to follow the path in a message.
#[derive(Clone, Debug)]
pub(crate) enum ElfError {
    Absent,
    Unreadable(String),
    Folder,
    Special,
    Empty,
    Script,
    /// A file in some other format.
    NotElf,
    /// An object file, static library or core dump.
    NotLinked,
    DebugOnly,
    Truncated,
    Corrupt(String),
    /// An executable was found where a library was needed.
    Program,
}

impl ElfError {
    pub(crate) fn failure(&self, file: &Path) -> Failure {
        let fix = match self {
            Self::Absent => "check the path; for a command on PATH, give \"$(which NAME)\"",
            Self::Unreadable(_) => "check the permissions of the file and of its folders",
            Self::Folder => "name the files in it, as in FOLDER/*",
            Self::Script => "name the program that it starts, or the interpreter on its first line",
            Self::NotLinked => "name the program or shared library that it belongs to",
            Self::DebugOnly => "name the program or shared library that it describes",
            Self::Empty | Self::Truncated | Self::Corrupt(_) => {
                "build or copy it again, and check that the disk is not full"
            }
            Self::Special | Self::NotElf | Self::Program => {
                "name a Linux program or shared library"
            }
        };
        Failure::usage(format!("{} {self}", file.display())).fix(fix)
    }
}

impl fmt::Display for ElfError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Absent => "does not exist",
            Self::Unreadable(why) => return write!(f, "cannot be read: {why}"),
            Self::Folder => "is a folder",
            Self::Special => "is a device, pipe or socket",
            Self::Empty => "is empty",
            Self::Script => "is a script, not an ELF file",
            Self::NotElf => "is not an ELF file",
            Self::NotLinked => {
                "is an object file, static library or core dump, which the loader never loads"
            }
            Self::DebugOnly => "holds only debugging information",
            Self::Truncated => "is truncated: its headers point past its end",
            Self::Corrupt(why) => return write!(f, "is corrupt: {why}"),
            Self::Program => "is a program, not a library",
        })
    }
}

impl From<io::Error> for ElfError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Absent,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

impl From<object::Error> for ElfError {
    fn from(error: object::Error) -> Self {
        Self::Corrupt(error.to_string())
    }
}
