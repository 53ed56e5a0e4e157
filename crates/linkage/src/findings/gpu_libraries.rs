//! Finds a stub library that is loaded at run time, and Cray's GTL missing from a GPU program.

use std::{fs, path::Path};

use causes::{Cause, Failure};
use toolkits::Vendor;

use crate::{Library, Report, Rule, catalog::Role};

pub(super) fn stubs(report: &Report) -> impl Iterator<Item = Failure> {
    report.libraries().iter().filter(|library| is_stub(library)).map(|library| {
        let failure = Failure::new(format!(
            "{} is the toolkit's stub, in which every call fails",
            library.name()
        ))
        .because(Cause::CudaStubLibrary)
        .detail(report.provenance(library));
        match (library.found_by(), library.path().and_then(Path::parent)) {
            (Some(rule @ (Rule::LibraryPath | Rule::Rpath | Rule::Runpath)), Some(folder))
                if folder.ends_with("stubs") =>
            {
                failure.fix(format!(
                    "take {} out of the {}, and run where NVIDIA's driver is installed",
                    folder.display(),
                    rule.name()
                ))
            }
            _ => failure,
        }
    })
}

fn is_stub(library: &Library) -> bool {
    use {Role::*, Vendor::Nvidia};
    let Ok(found) = &library.outcome else {
        return false;
    };
    // A stub that was copied out of `stubs` is still recognisable: it exports hundreds of functions
    // but depends on nothing, not even libc.
    let dynamic = &found.elf.dynamic;
    let looks_like_stub = dynamic.needed.is_empty() && dynamic.string_table_size > 4096;
    match library.role {
        Some(Driver(Nvidia)) if looks_like_stub && library.soname().starts_with("libcuda.") => true,
        Some(Driver(Nvidia) | Toolkit(Nvidia)) => is_in_stubs_folder(&found.path),
        _ => false,
    }
}

pub(super) fn is_in_stubs_folder(path: &Path) -> bool {
    fs::canonicalize(path)
        .is_ok_and(|real| real.parent().is_some_and(|folder| folder.ends_with("stubs")))
}

pub(super) fn gtl_not_linked(report: &Report) -> Option<Failure> {
    let with_role = |role| report.process.iter().find(|library| library.role == Some(role));
    let mpi = with_role(Role::CrayMpi)?;
    let gpu_use = |vendor| {
        let mut runtime = with_role(Role::Runtime(vendor));
        if vendor == Vendor::Nvidia {
            // A program that uses CUDA's driver API links libcuda and no runtime.
            runtime = runtime.or_else(|| with_role(Role::Driver(vendor)));
        }
        if let Some(runtime) = runtime {
            return Some((vendor, report.provenance(runtime)));
        }
        // nvcc links the CUDA runtime statically by default, so kernels may be the only sign of it.
        let has_kernels = |file: &&Library| file.gpu_code().any(|code| code.vendor() == vendor);
        let file = report.process.iter().find(has_kernels)?;
        Some((vendor, format!("{} holds GPU code", file.name())))
    };
    let used: Vec<_> = [Vendor::Amd, Vendor::Nvidia].into_iter().filter_map(gpu_use).collect();
    if used.iter().any(|&(vendor, _)| with_role(Role::Gtl(vendor)).is_some()) {
        return None;
    }

    let (vendor, evidence) = used.first()?;
    let (gtl, example) = match vendor {
        Vendor::Amd => ("mpi_gtl_hsa", "amd_gfx942"),
        Vendor::Nvidia => ("mpi_gtl_cuda", "nvidia90"),
    };
    let failure =
        Failure::new(format!("Cray MPICH and a GPU runtime are linked, but lib{gtl} is not"))
            .because(Cause::CrayGtlNotLinked)
            .detail(report.provenance(mpi))
            .detail(evidence)
            .fix(format!(
                "link with -l{gtl}; an environment variable such as PE_MPICH_GTL_DIR_{example} holds its -L flag"
            ))
            .fix("load your GPU's craype-accel module, and link with cc or CC");
    Some(failure)
}
