//! Lists OpenCL's devices, either through the ICD loader as a step does, or from one driver
//! directly, because the loader hides a driver's errors.

use std::{
    ffi::{c_char, c_void},
    path::Path,
    ptr::null_mut,
};

use causes::{Failure, Result};

use super::{
    Driver,
    child::announce,
    library::{Library, text},
};
use crate::devices::{Device, Kind};

type Handle = *mut c_void;
type GetPlatforms = unsafe extern "C" fn(u32, *mut Handle, *mut u32) -> i32;
type GetDevices = unsafe extern "C" fn(Handle, u64, u32, *mut Handle, *mut u32) -> i32;
type GetInfo = unsafe extern "C" fn(Handle, u32, usize, *mut u8, *mut usize) -> i32;

const PLATFORM_NAME: u32 = 0x0902;
const DEVICE_TYPE: u32 = 0x1000;
const DEVICE_MAX_COMPUTE_UNITS: u32 = 0x1002;
const DEVICE_GLOBAL_MEM_SIZE: u32 = 0x101F;
const DEVICE_NAME: u32 = 0x102B;
const DEVICE_COMPUTE_CAPABILITY_NV: [u32; 2] = [0x4000, 0x4001];
const DEVICE_PCI_BUS_INFO_KHR: u32 = 0x410F;
const DEVICE_TYPE_CPU: u64 = 1 << 1;
const DEVICE_TYPE_GPU: u64 = 1 << 2;
const DEVICE_TYPE_ALL: u64 = 0xFFFF_FFFF;

/// The start of a driver's dispatch table, whose order the `cl_khr_icd` extension fixes.
#[derive(Clone, Copy)]
#[repr(C)]
struct DispatchTable {
    _platforms: usize,
    platform_info: GetInfo,
    devices: GetDevices,
    device_info: GetInfo,
}

pub(super) fn loader(name: &Path) -> Result<Option<Driver>> {
    let Some(library) = Library::open(name)? else { return Ok(None) };
    // SAFETY: the types are those of `CL/cl.h`.
    let (calls, get_platforms) = unsafe {
        let calls = DispatchTable {
            _platforms: 0,
            platform_info: library.function("clGetPlatformInfo")?,
            devices: library.function("clGetDeviceIDs")?,
            device_info: library.function("clGetDeviceInfo")?,
        };
        (calls, library.function("clGetPlatformIDs")?)
    };
    Ok(Some(list_devices(&library, "clGetPlatformIDs", get_platforms, |_| calls)))
}

pub(super) fn driver(name: &Path) -> Result<Option<Driver>> {
    const LOOK_UP: &str = "clGetExtensionFunctionAddress";
    let Some(library) = Library::open(name)? else { return Ok(None) };
    // SAFETY: it takes a function's name and returns its address or null. The only function that
    // we look up has the type `GetPlatforms`.
    let look_up: extern "C" fn(*const c_char) -> Option<GetPlatforms> =
        unsafe { library.function(LOOK_UP)? };
    let get_platforms = look_up(c"clIcdGetPlatformIDsKHR".as_ptr()).ok_or_else(|| {
        Failure::new(format!("{} is not an OpenCL driver", name.display()))
            .fix("correct or remove the .icd file that names it")
    })?;
    announce("clIcdGetPlatformIDsKHR");
    // SAFETY: a driver's platform starts with a pointer to its dispatch table.
    let calls_of = |platform: Handle| unsafe { **platform.cast::<*const DispatchTable>() };
    Ok(Some(list_devices(&library, LOOK_UP, get_platforms, calls_of)))
}

/// Numbers the devices as the `gpu` crate does: a platform with no devices keeps its number.
fn list_devices(
    library: &Library,
    own_symbol: &str,
    get_platforms: GetPlatforms,
    calls_of: impl Fn(Handle) -> DispatchTable,
) -> Driver {
    let (mut names, mut devices) = (Vec::new(), Vec::new());
    // SAFETY: `handles` passes an array of the length that it states.
    let platforms = handles(|length, array, count| unsafe { get_platforms(length, array, count) });
    for (number, platform) in platforms.into_iter().enumerate() {
        let calls = calls_of(platform);
        names.push(text(&info(calls.platform_info, platform, PLATFORM_NAME)));
        announce("clGetDeviceIDs");
        // SAFETY: as above.
        let found = handles(|length, array, count| unsafe {
            (calls.devices)(platform, DEVICE_TYPE_ALL, length, array, count)
        });
        announce("clGetDeviceInfo");
        for (index, device) in found.into_iter().enumerate() {
            let property = |property| info(calls.device_info, device, property);
            devices.push(describe(format!("{number}:{index}"), property));
        }
    }
    Driver { file: library.file_of(own_symbol), version: names.join(", "), devices: Ok(devices) }
}

fn describe(id: String, property: impl Fn(u32) -> Vec<u8>) -> Device {
    let int = |which| property(which).try_into().ok().map(u32::from_ne_bytes);
    let long = |which| property(which).try_into().map_or(0, u64::from_ne_bytes);
    let name = text(&property(DEVICE_NAME));
    let bus = property(DEVICE_PCI_BUS_INFO_KHR);
    let bus: Vec<u32> = bus.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
    Device {
        id,
        kind: match long(DEVICE_TYPE) {
            // A simulator claims to be every type.
            kind if kind & DEVICE_TYPE_CPU != 0 => Kind::Cpu,
            kind if kind & DEVICE_TYPE_GPU != 0 => Kind::Gpu,
            _ => Kind::Accelerator,
        },
        memory_bytes: long(DEVICE_GLOBAL_MEM_SIZE),
        compute_units: int(DEVICE_MAX_COMPUTE_UNITS).unwrap_or(0),
        arch: match DEVICE_COMPUTE_CAPABILITY_NV.map(int) {
            [Some(major), Some(minor)] => Some(format!("sm_{major}{minor}")),
            // AMD's driver names a device after its architecture.
            _ => name.starts_with("gfx").then(|| name.clone()),
        },
        pci_bus_id: match bus[..] {
            [domain, bus, slot, function] => {
                Some(format!("{domain:04x}:{bus:02x}:{slot:02x}.{function:x}"))
            }
            _ => None,
        },
        name,
    }
}

/// OpenCL lists things in two calls: one for the count, and one to fill an array.
fn handles(list: impl Fn(u32, *mut Handle, *mut u32) -> i32) -> Vec<Handle> {
    let mut count = 0;
    if list(0, null_mut(), &mut count) != 0 {
        return Vec::new();
    }
    let mut handles = vec![null_mut(); count as usize];
    if list(count, handles.as_mut_ptr(), null_mut()) == 0 { handles } else { Vec::new() }
}

/// A property's bytes, which are empty if the driver does not know the property.
fn info(get: GetInfo, object: Handle, property: u32) -> Vec<u8> {
    let (mut bytes, mut length) = (vec![0; 1024], 0);
    // SAFETY: the size is that of `bytes`, and `object` came from the driver that `get` belongs to.
    let code = unsafe { get(object, property, bytes.len(), bytes.as_mut_ptr(), &mut length) };
    bytes.truncate(if code == 0 { length } else { 0 });
    bytes
}
