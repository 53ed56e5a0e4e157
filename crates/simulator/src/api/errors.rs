//! The last error, the errors' names, and the versions. All work with no device.

use std::{
    ffi::{CStr, c_char},
    ptr::null,
};

use super::{pointers::Out, report};
use crate::runtime::{self, Api, Error, error_strings, this_thread};

/// The releases that `simulator-compiler install` lays out.
const CUDA_VERSION: i32 = 13_000;
const HIP_6_VERSION: i32 = 60_443_484;
const HIP_7_VERSION: i32 = 70_051_831;

/// With no error kept, it still reports that the runtime cannot start, as when there is no device.
fn last_error(api: Api, kept: Option<Error>) -> i32 {
    Error::code(kept.map_or_else(|| runtime::call(api, |_| Ok(())), Err))
}

/// The driver's calls give a null pointer and an error for a code that they do not know.
fn set_string(out: Out<*const c_char>, text: Option<&'static CStr>) -> i32 {
    let written = out.set(text.map_or(null(), CStr::as_ptr));
    Error::code(written.and(super::require(text.is_some())))
}

export_plain! {
    fn hipGetLastError | cudaGetLastError (api) -> i32 {
        last_error(api, this_thread(|thread| thread.last_error.take()))
    }

    fn hipPeekAtLastError | cudaPeekAtLastError (api) -> i32 {
        last_error(api, this_thread(|thread| thread.last_error))
    }

    fn hipGetErrorName | cudaGetErrorName (api, code: i32) -> *const c_char {
        let unknown = if api == Api::Hip { c"hipErrorUnknown" } else { c"unrecognized error code" };
        error_strings::name(code, api).unwrap_or(unknown).as_ptr()
    }

    fn hipGetErrorString | cudaGetErrorString (api, code: i32) -> *const c_char {
        let unknown = if api == Api::Hip { c"unknown error" } else { c"unrecognized error code" };
        error_strings::description(code, api).unwrap_or(unknown).as_ptr()
    }

    fn hipDrvGetErrorName | cuGetErrorName (api, code: i32, name: Out<*const c_char>) -> i32 {
        set_string(name, error_strings::name(code, api))
    }

    fn hipDrvGetErrorString | cuGetErrorString (api, code: i32, text: Out<*const c_char>) -> i32 {
        set_string(text, error_strings::description(code, api))
    }

    fn cudaRuntimeGetVersion | cudaDriverGetVersion | cuDriverGetVersion (
        api, version: Out<i32>
    ) -> i32 {
        report(api, version.set(CUDA_VERSION))
    }

    fn hipRuntimeGetVersion | hipDriverGetVersion (api, version: Out<i32>) -> i32 {
        let is_rocm_7 = runtime::is_loaded(c"libamdhip64.so.7");
        report(api, version.set(if is_rocm_7 { HIP_7_VERSION } else { HIP_6_VERSION }))
    }
}
