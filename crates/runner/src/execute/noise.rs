//! Hides what a launcher prints about a job that we are ending, which would bury the real cause.

use memchr::memmem;
use supervisor::Stream;

/// MPICH's launcher reports on standard output, and each report starts with one of these.
const REPORT_STARTS: [&str; 3] =
    ["[mpiexec@", "[proxy:", "\n========================================"];

#[derive(Default)]
pub(super) struct NoiseFilter {
    has_report_started: bool,
}

impl NoiseFilter {
    /// The part of `bytes` that the program printed. Its standard output may still be on its way.
    pub(super) fn keep<'a>(&mut self, stream: Stream, bytes: &'a [u8]) -> &'a [u8] {
        if stream == Stream::Stderr || self.has_report_started {
            return &[];
        }
        let starts = REPORT_STARTS.iter().filter_map(|start| memmem::find(bytes, start.as_bytes()));
        let start = starts.min();
        self.has_report_started = start.is_some();
        &bytes[..start.unwrap_or(bytes.len())]
    }
}
