//! Builds bubblewrap's long command lines.

use std::{
    ffi::{OsStr, OsString},
    path::Path,
};

/// A command's arguments.
#[derive(Clone, Default)]
pub(super) struct Arguments(pub(super) Vec<OsString>);

impl Arguments {
    /// Adds options that are written as in a shell. A path from this machine goes through `arg`.
    pub(super) fn options(&mut self, options: &str) -> &mut Self {
        self.0.extend(shlex::Shlex::new(options).map(OsString::from));
        self
    }

    pub(super) fn arg(&mut self, argument: impl AsRef<OsStr>) -> &mut Self {
        self.0.push(argument.as_ref().into());
        self
    }

    /// Adds a mount. Without `--dir`, bubblewrap would create its parent folders with mode 0700.
    pub(super) fn mount(&mut self, option: &str, source: &Path, target: &Path) -> &mut Self {
        self.arg("--dir").arg(target.parent().unwrap_or(target));
        self.arg(option).arg(source).arg(target)
    }

    pub(super) fn append(&mut self, other: &Self) -> &mut Self {
        self.0.extend_from_slice(&other.0);
        self
    }
}
