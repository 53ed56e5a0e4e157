//! A little of rccl.h.

use std::ffi::{CStr, c_char, c_int, c_void};

pub const SUCCESS: c_int = 0;
pub const SUM: c_int = 0;
pub const FLOAT: c_int = 7;

unsafe extern "C" {
    pub fn ncclCommInitAll(members: *mut *mut c_void, count: c_int, devices: *const c_int)
    -> c_int;
    pub fn ncclGroupStart() -> c_int;
    pub fn ncclAllReduce(
        send: *const f32,
        receive: *mut f32,
        count: usize,
        datatype: c_int,
        operation: c_int,
        member: *mut c_void,
        stream: *mut c_void,
    ) -> c_int;
    pub fn ncclGroupEnd() -> c_int;
    pub fn ncclGetErrorString(code: c_int) -> *const c_char;
}

/// The library's words for a code that one of its functions returned.
pub fn error_text(code: c_int) -> String {
    // SAFETY: for any code it returns a static string that ends in a NUL.
    unsafe { CStr::from_ptr(ncclGetErrorString(code)) }.to_string_lossy().into_owned()
}
