//! Advice from what this machine has installed, and from what this shell has set.

use std::path::Path;

use causes::Cause;
use toolkits::{Cuda, Env, Mpi, Rocm};

use super::files;
use crate::quote;

/// Says where the missing file or tool is on this machine, or which version is in use.
pub(super) fn advice(env: &Env, cause: Cause, evidence: &str) -> Option<String> {
    use Cause::*;
    let (mpi, cuda, rocm) =
        (|| Mpi::find(env).ok(), || Cuda::find(env).ok(), || Rocm::find(env).ok());
    let lowercase = evidence.to_lowercase();
    let is_amd = ["hip", "roc", "rccl", "amd"].iter().any(|word| lowercase.contains(word));
    Some(match cause {
        MpiHeaderMissing => {
            let mpi = mpi()?;
            through_wrapper(&mpi, "compile", &format!("-I{}", shown(mpi.include_dir())))
        }
        MpiNotLinked => {
            let mpi = mpi()?;
            let dirs = mpi.lib_dirs.iter().map(|dir| format!("-L{}", shown(dir)));
            let flags: Vec<_> =
                dirs.chain(mpi.libs.iter().map(|name| format!("-l{name}"))).collect();
            through_wrapper(&mpi, "link", &flags.join(" "))
        }
        MpiNotFoundByBuild => format!("export MPICC={}", shown(&mpi()?.wrapper?)),
        MpiAbiMix | MpiChangedSinceBuild => format!("the MPI in use is {}", mpi()?),
        PmiMismatch | RanksAreSingletons => {
            let mpi = mpi()?;
            format!("{}'s own launcher is {}", mpi.kind, shown(&mpi.launcher(env)?))
        }
        GpuHeaderMissing => format!("add -I{}", shown(&files::header_dir(env, evidence)?)),
        GpuRuntimeNotLinked => format!("add {}", files::link_flags(env, evidence)?),
        LinkLibraryNotFound => format!("add -L{}", shown(&files::library_dir(env, evidence)?)),
        SharedLibraryNotFound => prepend("LD_LIBRARY_PATH", &files::library_dir(env, evidence)?),
        GpuCompilerNotFound if is_amd => prepend("PATH", rocm()?.compiler(env).ok()?.dir()),
        GpuCompilerNotFound => prepend("PATH", cuda()?.nvcc.dir()),
        CmakeGpuPackageNotFound if is_amd => {
            format!("add -DCMAKE_PREFIX_PATH={}", shown(&rocm()?.root))
        }
        CmakeGpuPackageNotFound => format!("add -DCMAKE_PREFIX_PATH={}", shown(&cuda()?.root)),
        RocmVersionMix | RocmDeviceLibsMissing => {
            let Rocm { root, version, .. } = rocm()?;
            format!("the ROCm in use has HIP {version}, in {}", shown(&root))
        }
        CudaVersionMix
        | DriverTooOld
        | PtxTooNew
        | NvccHostCompilerTooNew
        | CudarcVersionFeature => {
            let Cuda { root, version, .. } = cuda()?;
            format!("the toolkit in use is CUDA {version}, in {}", shown(&root))
        }
        CudaStubLibrary => {
            let stubs =
                env.paths("LD_LIBRARY_PATH").into_iter().find(|dir| dir.ends_with("stubs"))?;
            format!("take {} out of LD_LIBRARY_PATH", shown(&stubs))
        }
        NoGpuVisible | GpuIndexOutOfRange | NcclDuplicateGpu => {
            let settings = machine::visibility(env);
            (!settings.is_empty()).then(|| format!("this shell has {}", settings.join(" ")))?
        }
        OpenclNoPlatform => match toolkits::opencl_drivers(env).first() {
            Some(driver) => {
                format!("{} registers a driver: check that it loads", shown(driver))
            }
            None => "no .icd file registers a driver".into(),
        },
        LibclangMissing => {
            format!("export LIBCLANG_PATH={}", shown(toolkits::libclang(env).ok()?.dir()))
        }
        NcclSocketInterface => {
            format!("this shell has NCCL_SOCKET_IFNAME={}", quote(env.get("NCCL_SOCKET_IFNAME")?))
        }
        _ => return None,
    })
}

fn through_wrapper(mpi: &Mpi, verb: &str, flags: &str) -> String {
    let wrapper = mpi.wrapper.as_ref().map(|path| format!("{verb} with {}, or ", shown(path)));
    format!("for {} {}, {}add {flags}", mpi.kind, mpi.version, wrapper.unwrap_or_default())
}

fn prepend(variable: &str, dir: &Path) -> String {
    format!("export {variable}={}:${variable}", shown(dir))
}

fn shown(path: &Path) -> String {
    quote(&path.to_string_lossy()).into_owned()
}
