use std::{ffi::CStr, mem};

mod bindings {
    use std::ffi::{c_char, c_int, c_ulonglong};

    #[repr(C)]
    pub struct DeviceProperties {
        pub name: [c_char; 64],
        pub compute_units: c_int,
        pub memory_bytes: c_ulonglong,
    }

    unsafe extern "C" {
        pub fn describe_device(properties: *mut DeviceProperties);
    }
}

fn main() {
    // SAFETY: the struct holds only numbers, for which zero is valid.
    let mut device: bindings::DeviceProperties = unsafe { mem::zeroed() };
    // SAFETY: it fills one struct, provided that the bindings match the header.
    unsafe { bindings::describe_device(&mut device) };
    // SAFETY: the header promises a NUL.
    let name = unsafe { CStr::from_ptr(device.name.as_ptr()) }.to_string_lossy();
    println!("{name}: {} compute units, {} GiB", device.compute_units, device.memory_bytes >> 30);
}
