//! A safe face for the C function of `native/launch.h`.

use std::{
    ffi::{CStr, c_char},
    str::FromStr,
};

use causes::{Cause, Failure, Result};

mod bindings {
    #![allow(unreachable_pub, clippy::undocumented_unsafe_blocks, reason = "generated code")]
    include!(concat!(env!("OUT_DIR"), "/launch.rs"));
}

/// What `launch.h` takes for "whichever".
const ANY: i32 = -1;

/// What `--device` takes.
#[derive(Clone, Copy)]
pub(crate) struct DeviceId {
    platform: i32,
    device: i32,
}

/// Has a kernel fill `values` with squares, and gives the name of the device that ran it.
pub(crate) fn squares(choice: Option<DeviceId>, values: &mut [i32]) -> Result<String> {
    let DeviceId { platform, device } = choice.unwrap_or(DeviceId { platform: ANY, device: ANY });
    let mut report = bindings::Report::default();
    let count = values.len() as i32;
    // SAFETY: it writes `count` ints and one report, and keeps neither pointer.
    unsafe { bindings::run_squares(platform, device, values.as_mut_ptr(), count, &mut report) };

    // SAFETY: each string of a report is null, or lasts as long as it and ends in a NUL.
    let [name, call, message] = [report.device.as_ptr(), report.failed_call, report.message]
        .map(|string| unsafe { text(string) });
    let Some(call) = call else { return Ok(name.unwrap_or_default()) };

    let words = message.map(|words| format!(": {words}")).unwrap_or_default();
    let what = format!("{call} returned {}{words}", report.code);
    // OpenCL's codes are negative. CUDA and HIP share theirs.
    Err(match report.code {
        -1 | 101 if choice.is_some() => Failure::usage("--device names no device")
            .because(Cause::GpuIndexOutOfRange)
            .detail(what)
            .fix("leave it out, and the first GPU is taken"),
        -1 | 100 => Failure::unavailable(what).because(Cause::NoGpuVisible),
        -1001 => Failure::unavailable(what).because(Cause::OpenclNoPlatform),
        34 => Failure::unavailable(what).because(Cause::CudaStubLibrary),
        35 if report.driver_version == 0 => {
            Failure::unavailable(what).because(Cause::CudaDriverLibraryMissing)
        }
        35 => Failure::unavailable(what).because(Cause::DriverTooOld),
        98 | 209 => Failure::new(what).because(Cause::GpuArchMismatch),
        _ => Failure::new(what),
    })
}

/// # Safety
/// `string` must be null, or point to text that ends in a NUL.
unsafe fn text(string: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned())
}

impl FromStr for DeviceId {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let number = |part: &str| {
            part.parse::<u16>().map(i32::from).or(Err("write 1, or PLATFORM:DEVICE such as 0:1"))
        };
        Ok(match text.split_once(':') {
            Some((platform, device)) => {
                Self { platform: number(platform)?, device: number(device)? }
            }
            None => Self { platform: ANY, device: number(text)? },
        })
    }
}
