//! What each toolkit holds, and where.

use causes::Result;

use super::{
    libraries::{
        Api,
        Content::{Jumps, Nothing, Stubs},
        RUNTIME,
    },
    root::Root,
};
use crate::toolkit::{
    CRAY_COMPILER, CUDA, NCCL, ROCM_RELEASE_FILE, ROCMS, Rocm, cuda_target_folder,
};

#[derive(Clone, Copy)]
pub(super) enum Layout {
    Rocm(Rocm),
    Cray,
    Cuda,
    Nccl,
    NvidiaDriver,
}

impl Layout {
    pub(super) fn all() -> Vec<Self> {
        [&ROCMS.map(Self::Rocm)[..], &[Self::Cray, Self::Cuda, Self::Nccl, Self::NvidiaDriver]]
            .concat()
    }

    pub(super) fn folder(self) -> String {
        match self {
            Self::Rocm(rocm) => format!("rocm-{}", rocm.release),
            Self::Cray => format!("cce-{CRAY_COMPILER}"),
            Self::Cuda => format!("cuda-{}.{}", CUDA[0], CUDA[1]),
            Self::Nccl => format!("nccl-{NCCL}"),
            Self::NvidiaDriver => "nvidia-driver".into(),
        }
    }

    pub(super) fn fill(self, root: &Root<'_>) -> Result {
        match self {
            Self::Rocm(version) => rocm(root, version),
            Self::Cray => {
                root.programs("bin", &["crayCC", "craycc"])?;
                root.library("lib", "libcrayacc_amdgpu.so.1", Nothing, &[])
            }
            Self::Cuda => cuda(root),
            Self::Nccl => {
                root.headers("include", |name| name == "nccl.h")?;
                root.runtime("lib")?;
                root.library("lib", "libnccl.so.2", Jumps(Api::Nccl), &[RUNTIME])
            }
            Self::NvidiaDriver => {
                root.programs("bin", &["nvidia-smi"])?;
                root.runtime("lib")?;
                root.library("lib", "libcuda.so.1", Jumps(Api::CudaDriver), &[RUNTIME])
            }
        }
    }
}

fn rocm(root: &Root<'_>, rocm: Rocm) -> Result {
    let [major, minor, patch] = rocm.hip;
    root.write(ROCM_RELEASE_FILE, &format!("{}\n", rocm.release))?;
    root.programs("bin", &["hipcc", "hipconfig", "rocminfo", "rocm-smi", "rocm_agent_enumerator"])?;
    root.programs("lib/llvm/bin", &["clang++", "clang", "amdclang++", "amdclang", "amdgpu-arch"])?;
    root.symlink("llvm", "lib/llvm")?;
    for name in ["amdclang++", "amdclang"] {
        root.symlink(&format!("bin/{name}"), format!("../lib/llvm/bin/{name}"))?;
    }

    root.headers("include", |name| ["hip", "rccl", "simulator"].contains(&name))?;
    let version = format!(
        "#pragma once\n#define HIP_VERSION_MAJOR {major}\n#define HIP_VERSION_MINOR {minor}\n\
         #define HIP_VERSION_PATCH {patch}\n#define HIP_VERSION_GITHASH \"simulated\"\n\
         #define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000 + HIP_VERSION_PATCH)\n"
    );
    root.write("include/hip/hip_version.h", &version)?;

    let (hip, hsa, comgr) =
        (format!("libamdhip64.so.{major}"), "libhsa-runtime64.so.1", "libamd_comgr.so.3");
    root.runtime("lib")?;
    root.library("lib", hsa, Nothing, &[])?;
    root.library("lib", comgr, Nothing, &[])?;
    root.library("lib", &hip, Jumps(Api::Hip), &[comgr, hsa, RUNTIME])?;
    root.library("lib", "librccl.so.1", Jumps(Api::Nccl), &[&hip, RUNTIME])?;

    for (package, config) in [
        ("hip", include_str!("../../cmake/hip-config.cmake")),
        ("hip-lang", include_str!("../../cmake/hip-lang-config.cmake")),
        ("rccl", include_str!("../../cmake/rccl-config.cmake")),
    ] {
        let version = if package == "rccl" { rocm.rccl.into() } else { rocm.hip_version() };
        let path = format!("lib/cmake/{package}/{package}-config");
        root.write(&format!("{path}.cmake"), config)?;
        let check = include_str!("../../cmake/config-version.cmake").replace("@VERSION@", &version);
        root.write(&format!("{path}-version.cmake"), &check)?;
    }
    Ok(())
}

fn cuda(root: &Root<'_>) -> Result {
    let target = cuda_target_folder();
    let (include, lib) = (format!("{target}/include"), format!("{target}/lib"));
    root.programs("bin", &["nvcc", "cuobjdump"])?;
    root.headers(&include, |name| !["hip", "rccl", "nccl.h"].contains(&name))?;
    root.symlink("include", &include)?;
    root.symlink("lib64", &lib)?;
    root.write("nvvm/libdevice/README", "CMake knows a CUDA toolkit by this folder.\n")?;

    let runtime = Jumps(Api::CudaRuntime);
    root.runtime(&lib)?;
    root.library(&lib, &format!("libcudart.so.{}", CUDA[0]), runtime, &[RUNTIME])?;
    root.library_file(&format!("{lib}/stubs/libcuda.so"), Some("libcuda.so.1"), Stubs, &[])?;
    root.write(&format!("{lib}/libcudadevrt.a"), "!<arch>\n")?;

    // A program with the static runtime starts with no LD_LIBRARY_PATH and no rpath. So this archive
    // is a linker script that names a library with no soname, which the linker records by its path.
    let by_path = "libbootcamp_simulator_static.so";
    root.library_file(&format!("{lib}/{by_path}"), None, runtime, &[RUNTIME])?;
    root.write(&format!("{lib}/libcudart_static.a"), &format!("INPUT(AS_NEEDED({by_path}))\n"))
}
