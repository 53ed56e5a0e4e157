pub mod rccl;
mod sum;

use std::{
    ffi::{c_int, c_uint},
    ptr, slice,
};

unsafe extern "C" {
    fn hipHostMalloc(address: *mut *mut f32, bytes: usize, flags: c_uint) -> c_int;
    safe fn hipSetDevice(device: c_int) -> c_int;
    safe fn hipDeviceSynchronize() -> c_int;
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let values = std::env::args().skip(1).map(|word| word.parse());
    let values: Vec<f32> = values.collect::<Result<_, _>>()?;
    assert!(!values.is_empty(), "give a value for each device");

    // Both the host and the devices can reach pinned memory.
    let mut pinned = ptr::null_mut();
    // SAFETY: the first call writes one pointer, to room for all the values. It is never freed.
    let pinned = unsafe {
        assert_eq!(hipHostMalloc(&mut pinned, size_of_val(&values[..]), 0), 0, "no pinned memory");
        ptr::copy_nonoverlapping(values.as_ptr(), pinned, values.len());
        slice::from_raw_parts_mut(pinned, values.len())
    };

    sum::across_devices(pinned)?;
    for device in 0..values.len() as c_int {
        assert_eq!((hipSetDevice(device), hipDeviceSynchronize()), (0, 0), "device {device} failed");
    }
    println!("The sum is {}", pinned[0]);
    Ok(())
}
