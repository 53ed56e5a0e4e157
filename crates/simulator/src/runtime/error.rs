//! The vendors' error codes, names and descriptions.

use std::ffi::CStr;

use super::Vendor;
use crate::kernel::Fault;

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

/// The errors that the simulator returns. HIP and both CUDA APIs give each the same number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Error {
    InvalidValue = 1,
    OutOfMemory = 2,
    NotInitialized = 3,
    InvalidConfiguration = 9,
    InvalidPitch = 12,
    InvalidSymbol = 13,
    InvalidDirection = 21,
    DeviceUnavailable = 46,
    InvalidDeviceFunction = 98,
    NoDevice = 100,
    InvalidDevice = 101,
    InvalidImage = 200,
    InvalidContext = 201,
    NoBinaryForGpu = 209,
    UnsupportedLimit = 215,
    PeerAccessUnsupported = 217,
    FileNotFound = 301,
    OperatingSystem = 304,
    InvalidHandle = 400,
    NotFound = 500,
    NotReady = 600,
    IllegalAddress = 700,
    PeerAccessAlreadyEnabled = 704,
    PeerAccessNotEnabled = 705,
    Assert = 710,
    AlreadyRegistered = 712,
    NotRegistered = 713,
    MisalignedAddress = 716,
    LaunchFailure = 719,
    CooperativeLaunchTooLarge = 720,
    NotPermitted = 800,
    NotSupported = 801,
    Unknown = 999,
}

impl Error {
    pub(super) fn of_fault(fault: Fault, vendor: Vendor) -> Self {
        match (fault, vendor) {
            // HIP has no code for a misaligned address.
            (Fault::IllegalAddress, _) | (Fault::MisalignedAddress, Vendor::Amd) => {
                Self::IllegalAddress
            }
            (Fault::MisalignedAddress, Vendor::Nvidia) => Self::MisalignedAddress,
            (Fault::Assert, _) => Self::Assert,
            (Fault::Trap | Fault::Race | Fault::Barrier, _) => Self::LaunchFailure,
        }
    }

    /// The number that a C caller gets.
    pub(crate) fn code(result: Result) -> i32 {
        result.err().map_or(0, |error| error as i32)
    }

    pub(crate) fn description(self, vendor: Vendor) -> &'static CStr {
        super::error_strings::description(self as i32, vendor.into()).unwrap_or(c"unknown error")
    }
}
