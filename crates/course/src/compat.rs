//! Released names that have been replaced, kept so that programs written against them still work.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use causes::{Failure, Result};
use toolkits::Env;

use crate::{Answer, Checker, Exercise, Recipe, Trial, Verdict, Workbook};

/// Whether the exercise in `folder` calls the released helpers `stand_in_hip` or `stand_in_rccl…`.
/// They are now made from the simulator, which an exercise of that time does not name as a need.
pub(crate) fn calls_rocm_stand_in(folder: &Path) -> bool {
    let calls = |text: String| text.contains("stand_in_hip") || text.contains("stand_in_rccl");
    let scripts = ::files::entries(folder).unwrap_or_default().into_iter();
    scripts
        .filter(|path| path.extension().is_some_and(|extension| extension == "sh"))
        .any(|script| ::files::read_text(&script).is_ok_and(calls))
}

/// The file helpers that moved to the crate `files`.
pub mod files {
    use std::path::{Path, PathBuf};

    use causes::Result;

    /// Forwards to [`files::entries`].
    #[deprecated(note = "use the crate `files`")]
    pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
        files::entries(folder)
    }

    /// Forwards to [`files::below`].
    #[deprecated(note = "use the crate `files`")]
    pub fn below(folder: &Path) -> Result<Vec<PathBuf>> {
        files::below(folder)
    }

    /// Forwards to [`files::name_of`].
    #[deprecated(note = "use the crate `files`")]
    pub fn name_of(path: &Path) -> String {
        files::name_of(path)
    }

    /// Forwards to [`files::read`].
    #[deprecated(note = "use the crate `files`")]
    pub fn read(path: &Path) -> Result<Vec<u8>> {
        files::read(path)
    }

    /// Forwards to [`files::write`].
    #[deprecated(note = "use the crate `files`")]
    pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result {
        files::write(path, bytes)
    }

    /// Forwards to [`files::write_if_absent`].
    #[deprecated(note = "use the crate `files`")]
    pub fn write_if_absent(path: &Path, bytes: &[u8]) -> Result {
        files::write_if_absent(path, bytes)
    }

    /// Forwards to [`files::unused_name`].
    #[deprecated(note = "use the crate `files`")]
    pub fn unused_name(path: &Path) -> PathBuf {
        files::unused_name(path)
    }
}

impl Verdict {
    /// Whether the reason says that a time limit passed.
    #[deprecated(note = "use `CheckRun::timed_out`, which does not depend on the wording")]
    pub fn ran_out_of_time(&self) -> bool {
        self.reason.contains("was still running at the time limit")
    }
}

impl Recipe {
    /// Checks `answer` in the empty folder `scratch`. An interrupt is an `Err`.
    #[deprecated(note = "use `run`")]
    pub fn carry_out(
        self,
        answer: &Answer,
        seed: u32,
        scratch: &Path,
        env: &Env,
        limit: Duration,
    ) -> Result<Verdict> {
        Ok(self.run(answer, seed, scratch, env, limit, |_| false)?.unless_interrupted()?.verdict)
    }
}

impl Checker<'_> {
    /// The former name of [`unmet_need`](Self::unmet_need).
    #[deprecated(note = "use `unmet_need`")]
    pub fn obstacle(&self, exercise: &Exercise) -> Option<Failure> {
        self.unmet_need(exercise)
    }
}

impl Trial {
    /// The former name of [`mismatch`](Self::mismatch).
    #[deprecated(note = "use `mismatch`")]
    pub fn objection(&self, verdict: &Verdict) -> Option<String> {
        self.mismatch(verdict)
    }
}

impl Workbook<'_> {
    /// The former name of [`import`](Self::import).
    #[deprecated(note = "use `import`")]
    pub fn take_in(&self, exercise: &Exercise, answer: &Answer) -> Result<Option<PathBuf>> {
        self.import(exercise, answer)
    }
}
