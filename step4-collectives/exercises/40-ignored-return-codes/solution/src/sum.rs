use std::ptr;

use crate::rccl::*;

/// Replaces each device's value by the sum of them all.
pub fn across_devices(values: &mut [f32]) -> Result<(), String> {
    let mut members = vec![ptr::null_mut(); values.len()];
    let stream = ptr::null_mut();
    // SAFETY: there is a member and a float for each device, and the floats outlive the group.
    unsafe {
        check(
            "ncclCommInitAll",
            ncclCommInitAll(members.as_mut_ptr(), values.len() as i32, ptr::null()),
        )?;
        check("ncclGroupStart", ncclGroupStart())?;
        for (value, member) in values.iter_mut().map(ptr::from_mut).zip(members) {
            check("ncclAllReduce", ncclAllReduce(value, value, 1, FLOAT, SUM, member, stream))?;
        }
        check("ncclGroupEnd", ncclGroupEnd())?;
    }
    Ok(())
}

fn check(call: &str, code: i32) -> Result<(), String> {
    if code == SUCCESS { Ok(()) } else { Err(format!("{call} failed: {}", error_text(code))) }
}
