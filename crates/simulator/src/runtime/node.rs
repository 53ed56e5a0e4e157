//! Which GPUs the simulated node has, as the environment variables describe it.

use std::{ffi::CStr, sync::Once};

use super::{Error, Model, Result, explain, session, visible_devices};

/// Sets of devices are bits of a `u64`.
const MAX_GPUS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Vendor {
    Amd,
    Nvidia,
}

impl Vendor {
    /// The vendor whose runtime this process uses. NCCL and RCCL have the same calls, and may be
    /// called before either runtime is.
    pub(crate) fn in_use() -> Self {
        let linked = || if is_loaded(c"librccl.so.1") { Self::Amd } else { Self::Nvidia };
        session::started_vendor().unwrap_or_else(linked)
    }
}

/// Whether the process has loaded the library with this soname.
pub(crate) fn is_loaded(soname: &CStr) -> bool {
    // SAFETY: with `RTLD_NOLOAD` nothing is loaded or run, and a handle is closed only once.
    unsafe {
        let library = libc::dlopen(soname.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        !library.is_null() && libc::dlclose(library) == 0
    }
}

/// The model of the node's GPUs, and the physical index of each that this process may see.
pub(super) fn discover(vendor: Vendor) -> Result<(Model, Vec<usize>)> {
    let variable = |name: &str| Some(std::env::var_os(name)?.to_string_lossy().into_owned());
    let (model, count) = describe(vendor, &variable).map_err(|reason| {
        static EXPLAINED: Once = Once::new();
        EXPLAINED.call_once(|| explain(&reason));
        Error::NoDevice
    })?;
    let visible = visible_devices::select(vendor, count, &variable)?;
    if model.vendor != vendor || visible.is_empty() {
        return Err(Error::NoDevice);
    }
    Ok((model, visible))
}

fn describe(
    vendor: Vendor,
    variable: &dyn Fn(&str) -> Option<String>,
) -> std::result::Result<(Model, usize), String> {
    let setting = |name| variable(name).filter(|value| !value.is_empty());
    let count = setting("BOOTCAMP_SIMULATED_GPUS").unwrap_or("1".into());
    let count = count.parse().ok().filter(|&count| count <= MAX_GPUS).ok_or_else(|| {
        format!("BOOTCAMP_SIMULATED_GPUS is {count:?}; set it to a number from 0 to {MAX_GPUS}")
    })?;
    let default_arch = if vendor == Vendor::Amd { "gfx942" } else { "sm_90" };
    let arch = setting("BOOTCAMP_SIMULATED_ARCH").unwrap_or(default_arch.into());
    let xnack = setting("HSA_XNACK").is_some_and(|value| value == "1");
    let model = Model::of(&arch, xnack).ok_or_else(|| {
        format!("BOOTCAMP_SIMULATED_ARCH is {arch:?}; set it to a name such as gfx942 or sm_90")
    })?;
    Ok((model, count))
}
