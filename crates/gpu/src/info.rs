//! Lists the devices, and chooses those that a program should use.

use std::{env, fmt, str::FromStr};

use causes::{Cause, Failure, Result};
use toolkits::Vendor;

use crate::backend;

/// What `--device` takes: `D` on CUDA and HIP, `P:D` on OpenCL, which has platforms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeviceId {
    /// OpenCL's platform, which is one vendor's driver.
    pub platform: Option<usize>,
    /// The device's number, among those that this process can see.
    pub index: usize,
}

/// The kind of a device. The order is that of preference: a GPU compares greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceKind {
    /// The host's processor, behind an OpenCL driver.
    Cpu,
    /// Something else, such as an FPGA.
    Accelerator,
    /// A GPU.
    Gpu,
}

/// What it takes for MPI to read the memory behind a device pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointers {
    /// An MPI that knows this vendor's GPUs.
    Gpu(Vendor),
    /// Nothing: it is OpenCL's fine-grained shared virtual memory, which the host can read.
    SharedWithHost,
    /// No MPI can read it.
    Unreadable,
}

/// A device, before it is opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceInfo {
    /// Its number in this process's list of devices.
    pub id: DeviceId,
    /// The driver's name for it.
    pub name: String,
    /// GPU, CPU or other.
    pub kind: DeviceKind,
    /// Such as `sm_90` or `gfx942`. OpenCL does not say.
    pub arch: Option<String>,
    /// Its PCI address. Unlike `id`, this is the same in every process.
    pub pci_bus_id: Option<String>,
    /// Whether MPI can read its memory.
    pub pointers: Pointers,
}

impl DeviceInfo {
    /// A key for comparing devices between the processes of one machine: equal keys mean the same device.
    pub fn identity(&self) -> String {
        // Each process may call its own GPU "0".
        self.pci_bus_id.clone().unwrap_or_else(|| format!("{} {}", self.id, visible_devices()))
    }
}

/// Every device that this process can see: `cuDeviceGetCount`, `hipGetDeviceCount`, `clGetDeviceIDs`.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    backend::devices()
}

/// The devices that `wanted` names. If it names none, the devices of the best kind, on the first
/// platform that has that kind. The result is never empty.
pub fn select(wanted: &[DeviceId]) -> Result<Vec<DeviceInfo>> {
    select_among(devices()?, wanted)
}

fn select_among(all: Vec<DeviceInfo>, wanted: &[DeviceId]) -> Result<Vec<DeviceInfo>> {
    // `max_by_key` returns the last of equal elements, and we want the first.
    let Some(best) = all.iter().rev().max_by_key(|device| device.kind).cloned() else {
        return Err(Failure::unavailable(format!("{} sees no device", crate::BACKEND))
            .because(Cause::NoGpuVisible)
            .detail(visible_devices()));
    };
    let is_like_best =
        |device: &DeviceInfo| (device.id.platform, device.kind) == (best.id.platform, best.kind);
    if wanted.is_empty() {
        return Ok(all.into_iter().filter(is_like_best).collect());
    }
    let find = |id: &DeviceId| {
        // A bare number is a device of the best platform, and CUDA's only platform may be called 0.
        let platform = id.platform.or(best.id.platform).unwrap_or(0);
        let found = all.iter().find(|device| {
            (device.id.platform.unwrap_or(0), device.id.index) == (platform, id.index)
        });
        found.cloned().ok_or_else(|| {
            let failure = Failure::usage(format!("there is no device {id}"))
                .because(Cause::GpuIndexOutOfRange);
            let listed = all
                .iter()
                .fold(failure, |failure, device| failure.detail(format!("there is {device}")));
            listed.fix(format!("--device {}", best.id))
        })
    };
    wanted.iter().map(find).collect()
}

/// The current values of the environment variables with which a scheduler hides GPUs from a process.
pub fn visible_devices() -> String {
    let variables = ["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"];
    let shown = variables.map(|name| {
        env::var(name).map_or(format!("{name} unset"), |value| format!("{name}={value}"))
    });
    shown.join(", ")
}

impl FromStr for DeviceId {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let number = |part: &str| {
            part.trim().parse().map_err(|_| {
                format!("`{text}` is not a device number: write 1, or PLATFORM:DEVICE such as 0:1")
            })
        };
        Ok(match text.split_once(':') {
            Some((platform, index)) => {
                Self { platform: Some(number(platform)?), index: number(index)? }
            }
            None => Self { platform: None, index: number(text)? },
        })
    }
}

impl fmt::Display for DeviceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.platform {
            Some(platform) => write!(f, "{platform}:{}", self.index),
            None => write!(f, "{}", self.index),
        }
    }
}

/// `CUDA GPU 0 (NVIDIA H100)`, or `OpenCL CPU 0:0 (…)`.
impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            DeviceKind::Cpu => "CPU",
            DeviceKind::Accelerator => "accelerator",
            DeviceKind::Gpu => "GPU",
        };
        write!(f, "{} {kind} {} ({})", crate::BACKEND, self.id, self.name)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::{DeviceKind::*, *};

    fn chosen(all: &[(&str, DeviceKind)], wanted: &[&str]) -> Result<Vec<String>> {
        let all = all.iter().map(|&(id, kind)| DeviceInfo {
            id: id.parse().unwrap(),
            name: "made up".into(),
            kind,
            arch: None,
            pci_bus_id: None,
            pointers: Pointers::Unreadable,
        });
        let wanted: Vec<_> = wanted.iter().map(|id| id.parse().unwrap()).collect();
        Ok(select_among(all.collect(), &wanted)?
            .iter()
            .map(|device| device.id.to_string())
            .collect())
    }

    #[test]
    fn a_gpu_comes_before_a_cpu_on_any_platform() {
        let lab = [("0:0", Cpu), ("1:0", Cpu), ("1:1", Gpu), ("1:2", Gpu), ("2:0", Gpu)];
        assert_eq!(chosen(&lab, &[]).unwrap(), ["1:1", "1:2"]);
        assert_eq!(chosen(&lab, &["0:0", "2"]).unwrap(), ["0:0", "1:2"]);
        assert_eq!(chosen(&lab, &["0:1"]).unwrap_err().cause(), Some(Cause::GpuIndexOutOfRange));
        assert_eq!(chosen(&[], &[]).unwrap_err().cause(), Some(Cause::NoGpuVisible));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn an_id_is_refused_or_survives_printing(text in "[0-9: x-]{0,24}") {
            if let Ok(id) = text.parse::<DeviceId>() {
                prop_assert_eq!(id.to_string().parse(), Ok(id));
            }
        }
    }
}
