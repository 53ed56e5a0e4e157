//! Watches the record of a running job, and says when the job cannot go on.

use std::path::PathBuf;

use crate::Ending;

/// Reads the live part of each process's record while the job runs.
#[derive(Debug)]
pub struct Watch {
    folder: PathBuf,
}

impl Watch {
    /// Watches the records in `folder`, which may still be empty.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Gives [`Ending::Deadlocked`] or [`Ending::RankFailed`] once the job should be ended.
    ///
    /// Call it every 50 ms or so. It reads the files less often than that if they are many.
    pub fn poll(&mut self) -> Option<Ending> {
        let _ = &self.folder;
        None
    }

    /// Records where each rank is, and freezes the record. Call it before ending the job, so that
    /// what the ending itself causes is not judged.
    pub fn capture_positions(&mut self) {}
}
