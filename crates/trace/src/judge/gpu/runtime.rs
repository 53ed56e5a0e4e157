//! Each runtime's own words, so that a fix names the calls that the program can make.

use toolkits::Vendor;

use crate::model::{Call, Process};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Runtime {
    Cuda,
    CudaDriver,
    Hip,
    OpenCl,
}

impl Runtime {
    /// That of `call`. NCCL's and MPI's calls have none, and get the one that the process uses.
    pub(super) fn of(process: &Process, call: &Call) -> Self {
        // The driver comes after the runtimes, which call it.
        let prefixes = [
            ("cuda", Self::Cuda),
            ("hip", Self::Hip),
            ("cu", Self::CudaDriver),
            ("cl", Self::OpenCl),
        ];
        let name = process.name_of(call.function);
        let is_used = |prefix| process.functions.iter().any(|it| it.name.starts_with(prefix));
        let own = prefixes.iter().find(|it| name.starts_with(it.0));
        own.or_else(|| prefixes.iter().find(|it| is_used(it.0))).map_or(Self::Cuda, |it| it.1)
    }

    /// No MPI reads the memory of OpenCL's devices.
    pub(super) fn vendor(self) -> Option<Vendor> {
        match self {
            Self::Cuda | Self::CudaDriver => Some(Vendor::Nvidia),
            Self::Hip => Some(Vendor::Amd),
            Self::OpenCl => None,
        }
    }

    pub(super) fn stream(self) -> &'static str {
        if self == Self::OpenCl { "queue" } else { "stream" }
    }

    /// The calls that wait for a stream and for an event.
    pub(super) fn waits(self) -> (&'static str, &'static str) {
        match self {
            Self::Cuda => ("cudaStreamSynchronize", "cudaEventSynchronize"),
            Self::CudaDriver => ("cuStreamSynchronize", "cuEventSynchronize"),
            Self::Hip => ("hipStreamSynchronize", "hipEventSynchronize"),
            Self::OpenCl => ("clFinish", "clWaitForEvents"),
        }
    }

    /// The call that copies between the device and the host.
    pub(super) fn copy(self) -> &'static str {
        match self {
            Self::Cuda => "cudaMemcpy",
            Self::CudaDriver => "cuMemcpy",
            Self::Hip => "hipMemcpy",
            Self::OpenCl => "clEnqueueSVMMemcpy",
        }
    }

    /// The tools that find the line at which a kernel faults on a real device.
    pub(super) fn memory_checker(self) -> &'static str {
        match self {
            Self::Cuda | Self::CudaDriver => "compute-sanitizer or --simulate-gpus 1",
            Self::Hip => "rocgdb or --simulate-gpus 1",
            Self::OpenCl => "Oclgrind",
        }
    }
}

/// What a finding calls the process's GPU.
pub(super) fn gpu_of(process: &Process, runtime: Runtime) -> &'static str {
    if runtime == Runtime::OpenCl {
        // It may well be a CPU.
        "OpenCL device"
    } else if process.is_simulated {
        "simulated GPU"
    } else {
        "GPU"
    }
}
