//! What the library of `debug` and `profile` needs, and the vendors' runtimes give in other ways.
//!
//! These have the signatures of `cuFuncGetName`, `cuFuncGetParamInfo` and `cuEventCreate`. They
//! serve both vendors, and leave the last error as it is.

use std::ffi::c_char;

use super::pointers::Out;
use crate::runtime::{self, Error, Handle, Result, Session};

fn run(body: impl FnOnce(&mut Session) -> Result) -> i32 {
    let vendor = runtime::started_vendor().ok_or(Error::NotInitialized);
    Error::code(vendor.and_then(|vendor| runtime::with(vendor, body)))
}

#[unsafe(no_mangle)]
extern "C" fn bootcamp_simulator_kernel_name(name: Out<*const c_char>, kernel: usize) -> i32 {
    run(|session| name.set(session.current_function(kernel)?.symbol.as_ptr()))
}

#[unsafe(no_mangle)]
extern "C" fn bootcamp_simulator_kernel_parameter(
    kernel: usize,
    index: usize,
    offset: Out<usize>,
    size: Out<usize>,
) -> i32 {
    run(|session| {
        let kernel = &session.current_function(kernel)?.kernel;
        let mut parameters = kernel.parameter_offsets().into_iter().zip(kernel.parameter_sizes());
        let parameter = parameters.nth(index).ok_or(Error::InvalidValue)?;
        offset.set(parameter.0).and(size.set(parameter.1))
    })
}

#[unsafe(no_mangle)]
extern "C" fn bootcamp_simulator_create_timer(event: Out<Handle>, _flags: u32) -> i32 {
    run(|session| event.set_new(|| session.create_timer()))
}
