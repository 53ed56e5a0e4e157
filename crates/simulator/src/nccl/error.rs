//! NCCL's result codes, and how an error becomes one.

use std::{
    ffi::CStr,
    io,
    panic::{self, AssertUnwindSafe, Location},
};

use super::log;
use crate::runtime::{self, Vendor};

/// `ncclResult_t`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(super) enum Status {
    Success,
    UnhandledCudaError,
    SystemError,
    InternalError,
    InvalidArgument,
    InvalidUsage,
    RemoteError,
    InProgress,
}

/// What `ncclGetErrorString` says of each `Status`.
pub(super) const DESCRIPTIONS: [&CStr; 8] = [
    c"no error",
    c"unhandled cuda error (run with NCCL_DEBUG=INFO for details)",
    c"unhandled system error (run with NCCL_DEBUG=INFO for details)",
    c"internal error - please report this issue to the NCCL developers",
    c"invalid argument (run with NCCL_DEBUG=WARN for details)",
    c"invalid usage (run with NCCL_DEBUG=WARN for details)",
    c"remote process exited or there was a network error",
    c"NCCL operation in progress",
];

pub(super) struct Error {
    pub status: Status,
    /// The text of the `NCCL WARN` line, and of `ncclGetLastError`. Some errors have none.
    pub warning: Option<String>,
    pub location: &'static Location<'static>,
}

pub(super) type Result<T = ()> = std::result::Result<T, Error>;

impl Status {
    /// An error that the real library reports too, in these words.
    #[track_caller]
    pub(super) fn warn(self, warning: impl Into<String>) -> Error {
        Error { status: self, warning: Some(warning.into()), location: Location::caller() }
    }

    /// An error where the real library would hang or crash. It shows without `NCCL_DEBUG`.
    #[track_caller]
    pub(super) fn explain(self, reason: String) -> Error {
        log::explain(&reason);
        self.warn(reason)
    }
}

impl From<Status> for Error {
    fn from(status: Status) -> Self {
        Self { status, warning: None, location: Location::caller() }
    }
}

impl From<runtime::Error> for Error {
    #[track_caller]
    fn from(error: runtime::Error) -> Self {
        let vendor = Vendor::in_use();
        let runtime = if vendor == Vendor::Amd { "HIP" } else { "Cuda" };
        let description = error.description(vendor).to_string_lossy();
        Status::UnhandledCudaError.warn(format!("{runtime} failure '{description}'"))
    }
}

impl From<io::Error> for Error {
    #[track_caller]
    fn from(error: io::Error) -> Self {
        Status::SystemError.warn(format!("a call to the system failed: {error}"))
    }
}

/// Runs the body of an exported function, and logs its error.
pub(super) fn status_of(body: impl FnOnce() -> Result) -> Status {
    match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => Status::Success,
        Ok(Err(error)) => {
            log::warn(&error);
            error.status
        }
        Err(_) => Status::InternalError,
    }
}

/// A pointer through which a function returns a value. Null arrives as `None`.
pub(super) type Out<'a, T> = Option<&'a mut std::mem::MaybeUninit<T>>;

/// Refuses a null pointer for the argument `name` of `function`.
#[track_caller]
pub(super) fn required<T>(pointer: Option<T>, function: &str, name: &str) -> Result<T> {
    match pointer {
        Some(pointer) => Ok(pointer),
        None => Err(Status::InvalidArgument.warn(format!("{function} : {name} argument is NULL"))),
    }
}
