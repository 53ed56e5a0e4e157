//! A file through which rank 0 hands its result to the command, as data.
//!
//! Standard output cannot serve: launchers label and cut its lines, and libraries print into it.

use std::{env, fs, path::PathBuf};

use causes::{Failure, Result};
use tempfile::TempPath;

use crate::{Course, Setting};

/// The file is removed when this is dropped.
pub(crate) struct ResultFile(Option<TempPath>);

impl ResultFile {
    /// Creates an empty file in a folder that the job's nodes see too.
    pub(crate) fn create(course: &Course, setting: &Setting) -> Result<Self> {
        if setting.request.dry_run {
            return Ok(Self(None));
        }
        let folders = shared_folders(Some(course), setting);
        let create =
            |folder: &PathBuf| tempfile::Builder::new().prefix(".result-").tempfile_in(folder).ok();
        let file = folders.iter().find_map(create).ok_or_else(|| {
            Failure::unavailable("found no folder in which the job can write its result")
                .fix("change to a folder that you and the compute nodes can write in")
        })?;
        Ok(Self(Some(file.into_temp_path())))
    }

    /// The arguments `FLAG FILE`. A dry run has none, and its command prints the result when pasted.
    pub(crate) fn arguments(&self, flag: &str) -> Vec<PathBuf> {
        self.0.iter().flat_map(|path| [flag.into(), path.to_path_buf()]).collect()
    }

    /// What the job wrote, if it wrote anything.
    pub(crate) fn read(&self) -> Option<String> {
        fs::read_to_string(self.0.as_ref()?).ok().filter(|text| !text.is_empty())
    }
}

/// Folders that a job's nodes are likely to share with this one, the likeliest first.
pub(crate) fn shared_folders(course: Option<&Course>, setting: &Setting) -> Vec<PathBuf> {
    let local = setting.stays_on_this_node().then(env::temp_dir);
    // The nodes see the binary of a course's program, and a job starts in the current folder.
    let shared = [course.map(Course::bin_dir), env::current_dir().ok(), setting.env.path("HOME")];
    local.into_iter().chain(shared.into_iter().flatten()).collect()
}

/// The error for a job that succeeded and left its result file empty.
pub(crate) fn never_arrived(program: &str) -> Failure {
    Failure::new(format!("{program} exited with status 0, but its result never arrived"))
        .fix("build the course on a file system that the compute nodes share with this one")
}
