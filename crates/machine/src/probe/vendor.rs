//! CUDA's driver and HIP's runtime. HIP copied CUDA's device calls, so most code serves both.

use std::{ffi::c_int, path::PathBuf};

use causes::{Cause, Failure, Result};

use super::{
    Driver,
    library::{Library, text},
};
use crate::devices::{Device, Kind};

struct Api {
    library: Library,
    /// `cu` or `hip`.
    prefix: &'static str,
    /// CUDA's first `cuDeviceTotalMem` counts in 32 bits, and `cuda.h` renames the call.
    total_memory: &'static str,
    /// `CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT`, or `hipDeviceAttributeMultiprocessorCount`.
    compute_units: c_int,
    arch: fn(&Self, c_int) -> Result<Option<String>>,
}

pub(super) fn cuda() -> Result<Option<Driver>> {
    let Some(library) = Library::open("libcuda.so.1")? else { return Ok(None) };
    let api = Api {
        library,
        prefix: "cu",
        total_memory: "cuDeviceTotalMem_v2",
        compute_units: 16,
        arch: Api::sm_name,
    };
    // A driver that cannot start still reports its version. The toolkit's stub does not.
    let version =
        api.number("cuDriverGetVersion").map(|n| format!("{}.{}", n / 1000, n % 1000 / 10));
    // SAFETY: `CUresult cuInit(unsigned flags)`.
    let init: extern "C" fn(u32) -> c_int = unsafe { api.library.function("cuInit")? };
    let devices = check("cuInit", init(0)).and_then(|()| api.devices("cuDeviceGetCount"));
    Ok(Some(Driver {
        file: api.library.file_of("cuInit"),
        version: version.unwrap_or("unknown".into()),
        devices: devices.map_err(Into::into),
    }))
}

pub(super) fn hip(names: &[PathBuf]) -> Result<Option<Driver>> {
    let opened = names.iter().find_map(|name| Library::open(name).transpose());
    let Some(library) = opened.transpose()? else { return Ok(None) };
    let api = Api {
        library,
        prefix: "hip",
        total_memory: "hipDeviceTotalMem",
        compute_units: 63,
        arch: Api::gfx_name,
    };
    let devices = api.devices("hipGetDeviceCount");
    let version = api.number("hipRuntimeGetVersion");
    let version = version.map(|n| format!("{}.{}", n / 10_000_000, n / 100_000 % 100));
    Ok(Some(Driver {
        file: api.library.file_of("hipGetDeviceCount"),
        version: version.unwrap_or("unknown".into()),
        devices: devices.map_err(Into::into),
    }))
}

impl Api {
    fn devices(&self, count: &str) -> Result<Vec<Device>> {
        (0..self.number(count)?).map(|index| self.describe(index)).collect()
    }

    fn describe(&self, index: c_int) -> Result<Device> {
        let (call, mut device, mut bytes) = (format!("{}DeviceGet", self.prefix), 0, 0);
        // SAFETY: `(int *device, int ordinal)`. A device's handle is an int in both APIs.
        let get: extern "C" fn(&mut c_int, c_int) -> c_int =
            unsafe { self.library.function(&call)? };
        check(&call, get(&mut device, index))?;
        // SAFETY: `(size_t *bytes, int device)`.
        let total: extern "C" fn(&mut usize, c_int) -> c_int =
            unsafe { self.library.function(self.total_memory)? };
        check(self.total_memory, total(&mut bytes, device))?;
        Ok(Device {
            id: index.to_string(),
            name: self.string("DeviceGetName", device)?,
            kind: Kind::Gpu,
            memory_bytes: bytes as u64,
            compute_units: self.attribute(self.compute_units, device)? as u32,
            arch: (self.arch)(self, device)?,
            pci_bus_id: self.string("DeviceGetPCIBusId", device).ok().map(|id| id.to_lowercase()),
        })
    }

    fn number(&self, call: &str) -> Result<c_int> {
        let mut number = 0;
        // SAFETY: the calls for a version and for the count are all `(int *number)`.
        let get: extern "C" fn(&mut c_int) -> c_int = unsafe { self.library.function(call)? };
        check(call, get(&mut number)).map(|()| number)
    }

    fn string(&self, call: &str, device: c_int) -> Result<String> {
        let (call, mut buffer) = (format!("{}{call}", self.prefix), [0; 256]);
        // SAFETY: the calls for a name and for a bus id are `(char *text, int length, int device)`.
        let get: extern "C" fn(&mut [u8; 256], c_int, c_int) -> c_int =
            unsafe { self.library.function(&call)? };
        check(&call, get(&mut buffer, 256, device)).map(|()| text(&buffer))
    }

    fn attribute(&self, attribute: c_int, device: c_int) -> Result<c_int> {
        let (call, mut value) = (format!("{}DeviceGetAttribute", self.prefix), 0);
        // SAFETY: `(int *value, enum attribute, int device)`.
        let get: extern "C" fn(&mut c_int, c_int, c_int) -> c_int =
            unsafe { self.library.function(&call)? };
        check(&call, get(&mut value, attribute, device)).map(|()| value)
    }

    fn sm_name(&self, device: c_int) -> Result<Option<String>> {
        const CAPABILITY_MAJOR: c_int = 75;
        const CAPABILITY_MINOR: c_int = 76;
        let major = self.attribute(CAPABILITY_MAJOR, device)?;
        Ok(Some(format!("sm_{major}{}", self.attribute(CAPABILITY_MINOR, device)?)))
    }

    /// Only `hipDeviceProp_t` holds the architecture, and ROCm 6 moved that struct's fields. So this
    /// passes a large buffer, and searches it for `gfx` after the device's name, which is the first
    /// field in every release.
    fn gfx_name(&self, device: c_int) -> Result<Option<String>> {
        #[repr(C, align(8))]
        struct Properties {
            name: [u8; 256],
            rest: [u8; 8192],
        }
        let call = if self.library.has("hipGetDevicePropertiesR0600") {
            "hipGetDevicePropertiesR0600"
        } else {
            "hipGetDeviceProperties"
        };
        // SAFETY: `(hipDeviceProp_t *, int device)`, and the real struct is under 2 KiB.
        let get: extern "C" fn(&mut Properties, c_int) -> c_int =
            unsafe { self.library.function(call)? };
        let mut properties = Properties { name: [0; _], rest: [0; _] };
        check(call, get(&mut properties, device))?;
        let is_arch = |bytes: &[u8]| matches!(bytes, [b'g', b'f', b'x', b'0'..=b'9']);
        let start = properties.rest.windows(4).position(is_arch);
        Ok(start.map(|start| text(&properties.rest[start..])))
    }
}

/// Turns an error code into a failure. HIP uses the same numbers as CUDA.
fn check(call: &str, code: c_int) -> Result {
    let failure = |meaning: &str| Failure::new(format!("{call} gave error {code}: {meaning}"));
    Err(match code {
        0 => return Ok(()),
        34 => failure("this is the toolkit's stub").because(Cause::CudaStubLibrary),
        35 => failure("the driver is too old").because(Cause::DriverTooOld),
        100 => failure("no GPU is visible").because(Cause::NoGpuVisible),
        101 => failure("a device that was named does not exist").because(Cause::NoGpuVisible),
        802 => failure("the system is not ready")
            .fix("ask an administrator to start nvidia-fabricmanager"),
        803 | 804 => failure("the library's version does not match the kernel module's")
            .because(Cause::DriverLibraryMismatch),
        _ => failure("the driver is in a bad state")
            .because(Cause::DriverBroken)
            .fix("see what nvidia-smi or rocm-smi says; the node may need a reboot"),
    })
}
