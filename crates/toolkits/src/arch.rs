//! The GPU architectures that a build targets, and how each build tool spells them.

use std::{fmt, str::FromStr};

use causes::{Cause, Failure};

use crate::{Env, Vendor, gpus_present};

/// GPU architectures of one vendor, such as `sm_80,sm_90` or `gfx90a:xnack+,gfx942`. Never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Archs {
    vendor: Vendor,
    names: Vec<String>,
}

impl Archs {
    /// Chooses the architectures to build for, and names the source of that choice.
    ///
    /// It tries `BOOTCAMP_ARCH`, then `CRAY_ACCEL_TARGET`, then the GPUs in this machine. It fails
    /// rather than leave the choice to the compiler, whose default is rarely the right GPU.
    pub fn resolve(env: &Env, vendor: Vendor) -> causes::Result<(Self, &'static str)> {
        Self::resolve_with(env, vendor, || gpus_present(env, vendor))
    }

    /// Like [`resolve`](Self::resolve), with `present` listing this machine's GPUs. It lets a
    /// caller that already knows them avoid another run of `nvidia-smi`.
    pub fn resolve_with(
        env: &Env,
        vendor: Vendor,
        present: impl FnOnce() -> Vec<String>,
    ) -> causes::Result<(Self, &'static str)> {
        if let Some(list) = env.get("BOOTCAMP_ARCH") {
            let archs: Self =
                list.parse().map_err(|why| Failure::usage(why).at("BOOTCAMP_ARCH"))?;
            if archs.vendor != vendor {
                let what = format!(
                    "{archs} is an {} architecture, but this build is for {vendor} GPUs",
                    archs.vendor
                );
                return Err(Failure::usage(what).fix(format!(
                    "name an {vendor} architecture, or use the {} backend",
                    archs.vendor.backend()
                )));
            }
            return Ok((archs, "BOOTCAMP_ARCH"));
        }
        if let Some(archs) = Self::of_cray_target(env).filter(|archs| archs.vendor == vendor) {
            return Ok((archs, "CRAY_ACCEL_TARGET"));
        }
        let present = present().join(",").parse().map_err(|_| {
            Failure::unavailable(format!("no architecture to compile {vendor} kernels for"))
                .because(Cause::GpuArchUnset)
                .detail("tried BOOTCAMP_ARCH, which --arch and a site profile set")
                .detail("tried CRAY_ACCEL_TARGET, which a craype-accel module sets")
                .detail(format!("tried this machine, which has no {vendor} GPU"))
        })?;
        let is_simulated = crate::simulates(env, vendor);
        Ok((present, if is_simulated { "the simulated GPU" } else { "the GPU present" }))
    }

    /// The architecture that a loaded `craype-accel-*` module selects. The module sets
    /// `CRAY_ACCEL_TARGET` to a value such as `amd_gfx942` or `nvidia90`.
    pub fn of_cray_target(env: &Env) -> Option<Self> {
        env.get("CRAY_ACCEL_TARGET")?.replace("amd_", "").replace("nvidia", "sm_").parse().ok()
    }

    /// The vendor of these architectures.
    pub fn vendor(&self) -> Vendor {
        self.vendor
    }

    /// The architectures' names, in the order given.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The flags that make nvcc or ROCm's clang compile for exactly these architectures.
    ///
    /// `sm_90` produces machine code without PTX, so a build for the wrong GPU fails instead of
    /// being JIT-compiled unnoticed. `compute_90` produces PTX.
    pub fn compiler_flags(&self) -> Vec<String> {
        let flag = |name: &String| match self.vendor {
            Vendor::Nvidia => {
                format!("-gencode=arch={},code={name}", name.replace("sm_", "compute_"))
            }
            Vendor::Amd => format!("--offload-arch={name}"),
        };
        self.names.iter().map(flag).collect()
    }

    /// The CMake option that selects them. CMake calls sm_90 `90-real` and compute_90 `90-virtual`.
    pub fn cmake_option(&self) -> String {
        let cmake_name = |name: &String| match name.split_once('_') {
            Some(("sm", number)) => format!("{number}-real"),
            Some((_, number)) => format!("{number}-virtual"),
            None => name.clone(),
        };
        let list: Vec<String> = self.names.iter().map(cmake_name).collect();
        let language = self.vendor.backend().name().to_uppercase();
        format!("-DCMAKE_{language}_ARCHITECTURES={}", list.join(";"))
    }
}

/// The vendor of an architecture, or `None` if the name is malformed.
fn vendor_of(name: &str) -> Option<Vendor> {
    if let Some(number) = name.strip_prefix("sm_").or_else(|| name.strip_prefix("compute_")) {
        let digits = number.strip_suffix(['a', 'f']).unwrap_or(number);
        let is_valid =
            (2..=3).contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit());
        return is_valid.then_some(Vendor::Nvidia);
    }
    let mut parts = name.strip_prefix("gfx")?.split(':');
    let processor = parts.next()?;
    let number = processor.strip_suffix("-generic").unwrap_or(processor);
    let is_valid = !number.is_empty() && number.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
    let has_valid_features =
        parts.all(|part| matches!(part, "xnack+" | "xnack-" | "sramecc+" | "sramecc-"));
    (is_valid && has_valid_features).then_some(Vendor::Amd)
}

impl FromStr for Archs {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        const FORMS: &str = "write a comma-separated list of names such as sm_90, compute_90, gfx942 or gfx90a:xnack+";
        let mut archs: Option<Self> = None;
        for name in list.to_lowercase().split([',', ';', ' ']).filter(|name| !name.is_empty()) {
            let vendor = vendor_of(name)
                .ok_or_else(|| format!("`{name}` is not a GPU architecture: {FORMS}"))?;
            let archs = archs.get_or_insert(Self { vendor, names: Vec::new() });
            if archs.vendor != vendor {
                return Err(format!(
                    "`{list}` mixes NVIDIA and AMD: a binary is built for one of them"
                ));
            }
            if !archs.names.iter().any(|known| known == name) {
                archs.names.push(name.into());
            }
        }
        archs.ok_or_else(|| format!("the list of architectures is empty: {FORMS}"))
    }
}

impl fmt::Display for Archs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.names.join(","))
    }
}
