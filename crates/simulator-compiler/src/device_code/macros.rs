//! The macros by which source tells its compiler, its pass and its GPU.

use super::Vendor;

/// The GPU for which clang's front end compiles all device code. Every clang since 13 knows it.
pub(super) const FRONT_END_GPU: &str = "gfx90a";

/// The flags for both passes. CUDA source is compiled as HIP too, and must not see that.
pub(super) fn for_vendor(vendor: Vendor) -> Vec<String> {
    let mut flags = vec!["-D__SIMULATOR__".into(), format!("-U__{FRONT_END_GPU}__")];
    if vendor == Vendor::Nvidia {
        let hips = ["HIP", "HIPCC", "HIP_DEVICE_COMPILE", "AMDGCN", "AMDGPU", "AMD", "GFX9"];
        flags.extend(hips.map(|name| format!("-U__{name}__")));
        flags.push("-D__CUDACC__".into());
    }
    flags
}

/// The flags for the device pass of an architecture such as `gfx90a:xnack+` or `compute_90a`.
pub(super) fn for_arch(vendor: Vendor, arch: &str) -> Vec<String> {
    let (name, warp_size) = match vendor {
        Vendor::Nvidia => {
            let number: String = arch.chars().filter(char::is_ascii_digit).collect();
            (format!("__CUDA_ARCH__={number}0"), 32)
        }
        Vendor::Amd => {
            let gpu = arch.split(':').next().unwrap_or(arch).replace('-', "_");
            let warp_size = if gpu.starts_with("gfx1") { 32 } else { 64 };
            (format!("__{gpu}__"), warp_size)
        }
    };
    let mut flags = vec![format!("-D{name}"), "-D__SIMULATOR_DEVICE_PASS__".into()];
    flags.push(format!("-D__SIMULATOR_WARP_SIZE__={warp_size}"));
    if warp_size == 32 && vendor == Vendor::Amd {
        flags.push("-U__GFX9__".into());
        flags.extend(
            ["-U__AMDGCN_WAVEFRONT_SIZE", "-D__AMDGCN_WAVEFRONT_SIZE=32"].map(String::from),
        );
        flags.extend(
            ["-U__AMDGCN_WAVEFRONT_SIZE__", "-D__AMDGCN_WAVEFRONT_SIZE__=32"].map(String::from),
        );
    }
    flags
}
