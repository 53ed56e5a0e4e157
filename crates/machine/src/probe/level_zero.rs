//! Counts the devices of Level Zero, Intel's GPU API. No step uses it, so a count is enough.

use std::{ffi::c_void, ptr::null_mut};

use causes::Result;

use super::{LevelZero, library::Library};

type Handle = *mut c_void;

pub(super) fn count() -> Result<Option<LevelZero>> {
    let Some(library) = Library::open("libze_loader.so.1")? else { return Ok(None) };
    let mut answer = LevelZero { file: library.file_of("zeInit"), devices: 0 };
    // SAFETY: `ze_result_t zeInit(ze_init_flags_t)`.
    let init: extern "C" fn(u32) -> u32 = unsafe { library.function("zeInit")? };
    if init(0) != 0 {
        return Ok(Some(answer));
    }

    let (mut drivers, mut count) = ([null_mut(); 16], 16);
    // SAFETY: `(uint32_t *count, ze_driver_handle_t *)`. It lowers the count to those that it wrote.
    let get_drivers: extern "C" fn(&mut u32, &mut [Handle; 16]) -> u32 =
        unsafe { library.function("zeDriverGet")? };
    get_drivers(&mut count, &mut drivers);
    // SAFETY: `(driver, uint32_t *count, ze_device_handle_t *)`. Given a count of 0, it only counts.
    let get_devices: extern "C" fn(Handle, &mut u32, *mut Handle) -> u32 =
        unsafe { library.function("zeDeviceGet")? };
    for driver in drivers.into_iter().filter(|driver| !driver.is_null()) {
        let mut count = 0;
        get_devices(driver, &mut count, null_mut());
        answer.devices += count;
    }
    Ok(Some(answer))
}
