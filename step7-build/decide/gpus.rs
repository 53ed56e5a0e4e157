//! Which GPUs to compile for, and the library that Cray MPICH needs to reach them.

use std::path::PathBuf;

use causes::{Cause, Failure, Result};
use toolkits::{Archs, Env};

use super::{Vendor, decided, variable};

/// The architectures. With none named, a compiler would guess, and the guess would build.
pub(crate) fn archs(vendor: Vendor) -> Result<Vec<String>> {
    let (prefix, cray_prefix, example) = match vendor {
        Vendor::Nvidia => ("sm_", "nvidia", "sm_90"),
        Vendor::Amd => ("", "amd_", "gfx942"),
    };
    // A craype-accel module writes `amd_gfx942` or `nvidia90`.
    let of_module = variable("CRAY_ACCEL_TARGET")
        .and_then(|target| Some(format!("{prefix}{}", target.strip_prefix(cray_prefix)?)));
    let (list, source) = match (variable("BOOTCAMP_ARCH"), of_module) {
        (Some(list), _) => (list, "BOOTCAMP_ARCH"),
        (None, Some(arch)) => (arch, "CRAY_ACCEL_TARGET"),
        _ => (toolkits::gpus_present(&Env::current(), vendor).join(","), "the GPU present"),
    };
    if list.is_empty() {
        return Err(Failure::unavailable(format!("no {vendor} architecture to compile for"))
            .because(Cause::GpuArchUnset)
            .detail("tried BOOTCAMP_ARCH, CRAY_ACCEL_TARGET and this machine's GPUs"));
    }

    let archs: Archs = list.parse().map_err(|why| Failure::usage(why).at(source))?;
    if archs.vendor() != vendor {
        return Err(Failure::usage(format!("{source}: {archs} is no {vendor} architecture"))
            .fix(format!("name one such as {example}, or choose the other backend")));
    }
    decided("ARCHS", &archs, source);
    Ok(archs.names().to_vec())
}

/// GTL's folder and its `-l` flags, which the cray-mpich module keeps in two variables for each GPU.
pub(crate) fn gtl(archs: &[String]) -> Result<Option<(PathBuf, Vec<String>)>> {
    let mut tried = Vec::new();
    for arch in archs {
        // gfx90a:xnack+ is amd_gfx90a to the module, and sm_90a is nvidia90.
        let gpu = match arch.split_once('_') {
            Some((_, number)) => format!("nvidia{}", number.trim_end_matches(['a', 'f'])),
            None => format!("amd_{}", arch.split(':').next().unwrap_or(arch)),
        };
        let source = format!("PE_MPICH_GTL_LIBS_{gpu}");
        let dir_flag = variable(&format!("PE_MPICH_GTL_DIR_{gpu}"));
        if let (Some(dir_flag), Some(libraries)) = (dir_flag, variable(&source)) {
            decided("GTL", &libraries, source);
            let dir = dir_flag.trim().trim_start_matches("-L").into();
            return Ok(Some((dir, libraries.split_whitespace().map(String::from).collect())));
        }
        tried.push(source);
    }

    let unset = format!("{} is not set", tried.join(" or "));
    if variable("CRAY_MPICH_DIR").is_some() {
        return Err(Failure::unavailable(format!("Cray MPICH is loaded, and {unset}"))
            .because(Cause::CrayGtlNotLinked)
            .fix("load a cray-mpich module that supports this GPU"));
    }
    decided("GTL", "none", unset);
    Ok(None)
}
