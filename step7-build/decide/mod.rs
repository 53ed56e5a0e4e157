//! What the build must find out. Each answer is recorded with its source, for the program to print.

mod gpus;
mod places;

use std::{env, fmt::Display};

use causes::{Failure, Result};
pub(crate) use gpus::{archs, gtl};
pub(crate) use places::{Toolkit, opencl, rocm};
pub(crate) use toolkits::Vendor;

/// A variable's value. Cargo reruns a script only for the variables that the script names, so
/// reading and naming are one step here.
pub(crate) fn variable(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Hands a decision to `env!` in `main.rs`.
pub(crate) fn decided(name: &str, value: impl Display, source: impl Display) {
    println!("cargo::rustc-env=DECIDED_{name}={value} ({source})");
}

/// Whose GPUs the features ask for. OpenCL serves anyone's.
pub(crate) fn vendor() -> Result<Option<Vendor>> {
    let (backend, vendor) = match (cfg!(feature = "cuda"), cfg!(feature = "hip")) {
        (true, true) => {
            return Err(Failure::usage("the `cuda` and `hip` features are both on")
                .fix("choose one: a binary has one backend"));
        }
        (true, false) => ("cuda", Some(Vendor::Nvidia)),
        (false, true) if variable("HIP_PLATFORM").as_deref() == Some("nvidia") => {
            decided("BACKEND", "hip on NVIDIA", "the Cargo feature, and HIP_PLATFORM");
            return Ok(Some(Vendor::Nvidia));
        }
        (false, true) => ("hip", Some(Vendor::Amd)),
        (false, false) => ("opencl", None),
    };
    let source = if vendor.is_some() { "the Cargo feature" } else { "the default feature" };
    decided("BACKEND", backend, source);
    Ok(vendor)
}
