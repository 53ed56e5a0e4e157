//! What the library tells its caller while it works. It prints nothing itself.

use std::{fmt, path::PathBuf};

/// Something for the user to know before the work is finished.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A sentence for the user to read.
    Message(String),
    /// Files were saved in this folder before they were replaced or removed.
    BackedUp(PathBuf),
    /// A phase of grading has started, or has finished one more check.
    Progress {
        /// What is being done, such as `Checking`.
        phase: &'static str,
        /// How many checks have finished. A phase starts with 0, and counts up by one.
        done: usize,
        /// How many checks the phase has. It is never 0.
        total: usize,
    },
}

/// The callback that receives each [`Event`]. Several threads call it during grading.
pub type Notify<'a> = &'a (dyn Fn(Event) + Sync);

/// Tells the user about each file in `work/` that had to be restored or rewritten.
pub(crate) fn forward_notices(workbook: &course::Workbook, notify: Notify) {
    workbook.take_notices().into_iter().map(Event::Message).for_each(notify);
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(text) => f.write_str(text),
            Self::BackedUp(folder) => {
                write!(f, "What was replaced or removed is backed up in {}", folder.display())
            }
            Self::Progress { phase, done, total } => write!(f, "{phase}: {done}/{total}"),
        }
    }
}
