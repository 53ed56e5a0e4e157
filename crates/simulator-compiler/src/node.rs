//! This node's simulated GPUs, from the environment variables that the runtime reads too.

use std::env;

use causes::{Failure, Result};

use crate::device_code::Vendor;

const MAX_GPUS: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Gpus {
    pub(crate) count: usize,
    pub(crate) arch: String,
}

impl Gpus {
    /// All of this vendor's GPUs, including those that a scheduler has hidden.
    pub(crate) fn of(vendor: Vendor) -> Result<Self> {
        let (default, prefix) = match vendor {
            Vendor::Amd => ("gfx942", "gfx"),
            Vendor::Nvidia => ("sm_90", "sm_"),
        };
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let arch = variable("BOOTCAMP_SIMULATED_ARCH").unwrap_or(default.into());
        let count = variable("BOOTCAMP_SIMULATED_GPUS").unwrap_or("1".into());
        let count = count.parse().ok().filter(|&count| count <= MAX_GPUS).ok_or_else(|| {
            Failure::usage(format!("BOOTCAMP_SIMULATED_GPUS is '{count}'"))
                .fix(format!("set it to a number from 0 to {MAX_GPUS}"))
        })?;
        Ok(Self { count: if arch.starts_with(prefix) { count } else { 0 }, arch })
    }

    /// Their architecture, if there are any.
    pub(crate) fn present(&self) -> Option<&str> {
        (self.count > 0).then_some(&self.arch)
    }
}
