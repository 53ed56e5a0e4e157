//! Whether the MPI can read a GPU's memory. The standard has no call for that, but most MPIs add one.

use std::{
    env,
    ffi::{CStr, c_int, c_void},
};

use causes::{Cause, Failure};
use gpu::{DeviceInfo, Pointers};
use toolkits::{MpiKind, Vendor};

use crate::library;

/// An MPI's answer to "may I hand you device pointers?".
#[derive(Debug)]
pub enum Awareness {
    /// MPI can read device memory. The text says how we know.
    Yes(String),
    /// MPI would crash. The failure has the cause and the fixes.
    No(Failure),
    /// The MPI offers no way to ask.
    Unknown,
}

/// Whether the MPI that is running can read this device's memory.
pub fn gpu_awareness(device: &DeviceInfo) -> Awareness {
    match device.pointers {
        Pointers::Gpu(vendor) => awareness_for(vendor),
        Pointers::SharedWithHost => {
            Awareness::Yes("any MPI can read OpenCL's shared virtual memory".into())
        }
        Pointers::Unreadable => Awareness::No(
            Failure::unavailable(format!(
                "{device} has no fine-grained shared virtual memory for MPI to read"
            ))
            .because(Cause::OpenclNoSharedMemory)
            .fix("choose a device that has it with --device, or use the cuda or hip backend"),
        ),
    }
}

fn awareness_for(vendor: Vendor) -> Awareness {
    let kind = MpiKind::of_banner(&library());
    let switch = kind.gpu_switch_text(vendor);
    let switch_is_on = kind
        .gpu_switch(vendor)
        .iter()
        .all(|(name, _)| env::var(name).is_ok_and(|value| matches!(value.as_str(), "1" | "true")));
    let refusal = Failure::unavailable(format!("{} cannot read {vendor} GPU memory", library()));

    if kind == MpiKind::CrayMpich {
        // With the switch on and GTL missing, MPI_Init would already have ended the job.
        if switch_is_on {
            return Awareness::Yes(switch);
        }
        return Awareness::No(
            refusal.because(Cause::CrayGpuSupportOff).fix(format!("export {switch}")),
        );
    }
    let queries: &[&CStr] = match vendor {
        Vendor::Nvidia => &[c"MPIX_Query_cuda_support"],
        Vendor::Amd => &[c"MPIX_Query_rocm_support", c"MPIX_Query_hip_support"],
    };
    match queries.iter().find_map(|name| Some((name.to_string_lossy(), call_query(name)?))) {
        None => Awareness::Unknown,
        Some((query, true)) => Awareness::Yes(format!("{query}() says so")),
        Some((query, false)) => {
            let refusal =
                refusal.because(Cause::MpiNotGpuAware).detail(format!("{query}() returned 0"));
            let refusal = refusal.fix("load an MPI that was built with GPU support");
            // MPICH's switch is on unless the environment turns it off.
            let is_on_by_default = kind == MpiKind::Mpich
                && kind.gpu_switch(vendor).iter().all(|(name, _)| env::var_os(name).is_none());
            Awareness::No(if switch_is_on || is_on_by_default {
                refusal
            } else {
                refusal.fix(format!("if this MPI has GPU support, export {switch}"))
            })
        }
    }
}

/// Calls one of the MPI's extensions, if it has it. Linking it by name would tie the binary to
/// the MPIs that do.
fn call_query(query: &CStr) -> Option<bool> {
    // SAFETY: `query` ends in a NUL, and RTLD_DEFAULT searches only what is already loaded.
    let address = unsafe { libc::dlsym(libc::RTLD_DEFAULT, query.as_ptr()) };
    // SAFETY: every MPIX_Query_*_support is `int (void)`, and a null address becomes `None`.
    let function =
        unsafe { std::mem::transmute::<*mut c_void, Option<extern "C" fn() -> c_int>>(address) };
    Some(function?() != 0)
}
