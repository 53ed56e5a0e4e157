//! The kinds of embedded GPU code, and the GPUs that it is checked against.

use std::{fmt, str::FromStr};

use causes::Failure;
use toolkits::{Env, Vendor, gpus_present};

const SPIRV: &str = "amdgcnspirv";

/// NVIDIA's compute capability: 86 means 8.6, which is in family 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Capability(pub(super) u32);

/// Which GPUs can run NVIDIA code that was built for one compute capability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Compatibility {
    /// That GPU and every later one.
    AllLater,
    /// That GPU and the later ones with the same major version.
    Family,
    /// Only that GPU, as for `sm_90a`.
    Exact,
}

/// One piece of embedded GPU code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GpuCode {
    /// NVIDIA's machine code.
    Cubin(Capability, Compatibility),
    /// NVIDIA's portable assembly, which the driver JIT-compiles.
    Ptx(Capability, Compatibility),
    /// AMD's machine code, by target id: a processor and its features, as in `gfx90a:xnack+`.
    Amd(String),
    /// AMD's counterpart of PTX.
    Spirv,
    /// The simulator's code for the CPU, by the name of the GPU code that it stands for.
    Simulated(String),
}

/// A GPU's architecture, parsed from a name such as `sm_90` or `gfx90a:xnack-`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gpu(Model);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Model {
    Nvidia(Capability),
    Amd(String),
}

/// The GPUs to check a file's code against.
#[derive(Clone, Debug)]
pub enum Gpus {
    /// The code must run on every one of these. This is for GPUs that the user named.
    Each(Vec<Gpu>),
    /// The code must run on at least one of these. This is for the GPUs in a machine, where one may
    /// only drive the display.
    Any(Vec<Gpu>),
}

impl Gpus {
    /// No GPUs, so that GPU code is not checked.
    pub const NONE: Self = Self::Each(Vec::new());

    /// Parses a list such as `sm_80,sm_90`.
    pub fn named(list: &str) -> Result<Self, Failure> {
        let names = list.split([',', ';', ' ']).filter(|name| !name.is_empty());
        match names.map(str::parse).collect::<Result<Vec<_>, _>>()? {
            gpus if gpus.is_empty() => Err(no_architecture(list)),
            gpus => Ok(Self::Each(gpus)),
        }
    }

    /// The GPUs in this machine. This may run `nvidia-smi`, which is slow.
    pub fn present(env: &Env) -> Self {
        let mut names = Vendor::ALL.map(|vendor| gpus_present(env, vendor)).concat();
        names.sort();
        names.dedup();
        Self::Any(names.iter().filter_map(|name| name.parse().ok()).collect())
    }

    pub(crate) fn all(&self) -> &[Gpu] {
        let (Self::Each(gpus) | Self::Any(gpus)) = self;
        gpus
    }
}

impl GpuCode {
    /// Parses an id such as `hipv4-amdgcn-amd-amdhsa--gfx942`. The host's entry gives `None`.
    pub(super) fn from_bundle_id(id: &str) -> Option<Self> {
        if let Some(arch) = id.strip_prefix("simulator-") {
            return Some(Self::Simulated(arch.into()));
        }
        if id.ends_with(SPIRV) {
            return Some(Self::Spirv);
        }
        Some(Self::Amd(id[id.find("-gfx")? + 1..].into()))
    }

    pub(crate) fn vendor(&self) -> Vendor {
        match self {
            Self::Simulated(arch) if arch.starts_with("gfx") => Vendor::Amd,
            Self::Cubin(..) | Self::Ptx(..) | Self::Simulated(_) => Vendor::Nvidia,
            Self::Amd(_) | Self::Spirv => Vendor::Amd,
        }
    }

    pub(crate) fn is_simulated(&self) -> bool {
        matches!(self, Self::Simulated(_))
    }

    pub(crate) fn runs_on(&self, gpu: &Gpu) -> bool {
        match self {
            Self::Spirv => gpu.vendor() == Vendor::Amd,
            _ => toolkits::runs_on(&self.to_string(), &gpu.to_string()),
        }
    }
}

impl fmt::Display for GpuCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cubin(Capability(number), Compatibility::Exact) => write!(f, "sm_{number}a"),
            Self::Cubin(Capability(number), _) => write!(f, "sm_{number}"),
            Self::Ptx(Capability(number), Compatibility::Exact) => write!(f, "compute_{number}a"),
            Self::Ptx(Capability(number), Compatibility::Family) => write!(f, "compute_{number}f"),
            Self::Ptx(Capability(number), Compatibility::AllLater) => write!(f, "compute_{number}"),
            Self::Amd(target) | Self::Simulated(target) => f.write_str(target),
            Self::Spirv => f.write_str(SPIRV),
        }
    }
}

impl Gpu {
    pub(crate) fn vendor(&self) -> Vendor {
        match self.0 {
            Model::Nvidia(_) => Vendor::Nvidia,
            Model::Amd(_) => Vendor::Amd,
        }
    }
}

impl FromStr for Gpu {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self, Failure> {
        let name = text.trim().to_ascii_lowercase();
        let model = match name.strip_prefix("gfx") {
            Some(rest) => is_amd_model(rest).then(|| Model::Amd(name.clone())),
            None => nvidia_capability(&name).map(Model::Nvidia),
        };
        model.map(Self).ok_or_else(|| no_architecture(text))
    }
}

fn no_architecture(text: &str) -> Failure {
    Failure::usage(format!("{text:?} is not a GPU's architecture"))
        .fix("name one such as sm_90, gfx942 or gfx90a:xnack-, or several with commas")
}

fn is_amd_model(after_gfx: &str) -> bool {
    let mut parts = after_gfx.split(':');
    let is_processor =
        |p: &str| (3..=4).contains(&p.len()) && p.bytes().all(|b| b.is_ascii_hexdigit());
    parts.next().is_some_and(is_processor)
        && parts.all(|mode| matches!(mode, "xnack+" | "xnack-" | "sramecc+" | "sramecc-"))
}

/// Accepts nvcc's `sm_90` and `sm_90a`, CMake's `90` and nvidia-smi's `9.0`.
fn nvidia_capability(name: &str) -> Option<Capability> {
    let number = ["sm_", "sm", "compute_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let number = number.unwrap_or(name);
    let number = number.strip_suffix(['a', 'f']).unwrap_or(number);
    let number = match number.split_once('.') {
        Some((major, minor)) if minor.len() == 1 => format!("{major}{minor}").parse(),
        _ => number.parse(),
    };
    number.ok().filter(|number| (20..300).contains(number)).map(Capability)
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Model::Nvidia(Capability(number)) => write!(f, "sm_{number}"),
            Model::Amd(target) => f.write_str(target),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_runs_only_on_compatible_gpus() {
        for (code, fit, unfit) in [
            (GpuCode::Cubin(Capability(86), Compatibility::Family), "sm_89", "sm_90"),
            (GpuCode::Cubin(Capability(100), Compatibility::Exact), "sm_100", "sm_103"),
            (GpuCode::Ptx(Capability(80), Compatibility::AllLater), "sm_120", "sm_75"),
            (GpuCode::Ptx(Capability(90), Compatibility::Exact), "sm_90", "sm_100"),
            (GpuCode::Ptx(Capability(100), Compatibility::Family), "sm_103", "sm_120"),
            (GpuCode::Amd("gfx90a:xnack+".into()), "gfx90a", "gfx90a:xnack-"),
            (GpuCode::Spirv, "gfx1100", "sm_90"),
        ] {
            let runs = [fit, unfit].map(|gpu| code.runs_on(&gpu.parse().unwrap()));
            assert_eq!(runs, [true, false], "{code}");
        }
    }

    #[test]
    fn a_gpu_is_named_as_the_tools_name_it() {
        for name in ["sm_90", " SM_90", "sm90", "sm_90a", "compute_90", "90", "9.0"] {
            assert_eq!(name.parse::<Gpu>().unwrap().to_string(), "sm_90");
        }
        for name in ["", "h100", "sm_9", "sm_900", "9.00", "gfx", "gfx942:xnack", "gfx9-generic"] {
            assert!(name.parse::<Gpu>().is_err(), "{name}");
        }
    }
}
