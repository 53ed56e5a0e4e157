//! What the command and its probe say to each other, as lines of JSON.

use std::path::PathBuf;

use causes::{Cause, Failure};
use serde::{Deserialize, Serialize};

use crate::devices::Device;

/// Starts each of the probe's own lines, as a driver may print whatever it likes.
pub(super) const MARK: &str = "bootcamp-probe:";

/// What to load and ask. Of several libraries, the first that exists is taken.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    /// NVIDIA's driver, for a [`Driver`].
    Cuda,
    /// HIP's runtime, for a [`Driver`].
    Hip(Vec<PathBuf>),
    /// OpenCL's loader, for a [`Driver`] with the devices of every platform.
    OpenClLoader(PathBuf),
    /// One OpenCL driver, past the loader, for a [`Driver`].
    OpenClDriver(PathBuf),
    /// Level Zero's loader, for a [`LevelZero`].
    LevelZero,
    /// An MPI library, for an [`MpiAnswer`]. Without `start` it is only loaded.
    Mpi { library: PathBuf, start: bool },
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Message<T> {
    /// The call that comes next, and so the one to blame if nothing follows.
    Calling(String),
    Done(Result<T, Refusal>),
}

/// A GPU library that could be loaded.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Driver {
    /// The file, with links followed.
    pub(crate) file: PathBuf,
    /// CUDA's or HIP's `major.minor`, or the names of OpenCL's platforms.
    pub(crate) version: String,
    /// Its devices, or why it did not start.
    pub(crate) devices: Result<Vec<Device>, Refusal>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LevelZero {
    pub(crate) file: PathBuf,
    pub(crate) devices: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct MpiAnswer {
    /// The file, with links followed.
    pub(crate) file: PathBuf,
    /// The text of `MPI_Get_library_version`.
    pub(crate) banner: String,
    /// Each `MPIX_Query_*_support` that it has, and its answer.
    pub(crate) queries: Vec<(String, bool)>,
}

/// A [`Failure`] on its way between the two processes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Refusal {
    what: String,
    cause: Option<String>,
    details: Vec<String>,
    fixes: Vec<String>,
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self {
            what: failure.what().into(),
            cause: failure.cause().map(|cause| cause.id().into()),
            details: failure.details().into(),
            fixes: failure.fixes().into_iter().map(String::from).collect(),
        }
    }
}

impl From<Refusal> for Failure {
    fn from(Refusal { what, cause, details, fixes }: Refusal) -> Self {
        let failure = Failure::unavailable(what).because(cause.and_then(|id| Cause::from_id(&id)));
        fixes.into_iter().fold(details.into_iter().fold(failure, Failure::detail), Failure::fix)
    }
}
