use std::sync::Arc;

use causes::{Failure, Result};

use crate::{Arg, Buffer, DeviceInfo, Grid, Image, Kernel, Scalar, backend, trace};

/// An open device, with one queue of work that it runs in order.
#[derive(Clone)]
pub struct Device {
    info: DeviceInfo,
    pub(crate) context: Arc<backend::Context>,
}

impl Device {
    /// `cuDevicePrimaryCtxRetain`, `hipSetDevice`, or `clCreateContext` and `clCreateCommandQueue`.
    pub fn open(info: &DeviceInfo) -> Result<Self> {
        Ok(Self { info: info.clone(), context: Arc::new(backend::Context::open(info.id)?) })
    }

    /// What it is.
    pub fn info(&self) -> &DeviceInfo {
        &self.info
    }

    /// Room for `len` values, not set to anything: `cuMemAlloc`, `hipMalloc`, `clCreateBuffer`.
    pub fn alloc<T: Scalar>(&self, len: usize) -> Result<Buffer<T>> {
        Ok(Buffer::new(backend::Memory::alloc(&self.context, bytes::<T>(len)?)?, len))
    }

    /// The same, with an address to hand to MPI. Only OpenCL needs another call for it, `clSVMAlloc`.
    pub fn alloc_addressable<T: Scalar>(&self, len: usize) -> Result<Buffer<T>> {
        Ok(Buffer::new(backend::Memory::alloc_addressable(&self.context, bytes::<T>(len)?)?, len))
    }

    /// Loads `image` and finds a kernel in it: `cuModuleLoadData`, `hipModuleLoadData`, or
    /// `clBuildProgram`, which compiles it first.
    pub fn kernel(&self, image: &Image, name: &str) -> Result<Kernel> {
        match image.built_by {
            "" => trace(format_args!("build {name} from {} for {}", image.name, self.info)),
            command => trace(format_args!("load {name} on {}, built by: {command}", self.info)),
        }
        let function = backend::Function::load(&self.context, &self.info, image, name)?;
        Ok(Kernel { name: name.into(), function })
    }

    /// Queues a kernel and returns at once: `cuLaunchKernel`, `hipModuleLaunchKernel`,
    /// `clEnqueueNDRangeKernel`.
    ///
    /// # Safety
    /// `args` must match the kernel's parameters, the buffers must be this device's, and the kernel
    /// must stay inside them. No compiler checks any of this.
    pub unsafe fn launch(&self, kernel: &Kernel, grid: Grid, args: &[Arg<'_>]) -> Result {
        let Grid { blocks, threads } = grid;
        trace(format_args!("launch {}<<<{blocks}, {threads}>>> on {}", kernel.name, self.info));
        // SAFETY: the caller's promise.
        unsafe { kernel.function.launch(&self.context, grid, args) }
    }

    /// Waits for all queued work, and reports its errors: `cuCtxSynchronize`,
    /// `hipDeviceSynchronize`, `clFinish`. A kernel's `printf` has appeared by then.
    pub fn synchronize(&self) -> Result {
        self.context.synchronize()
    }
}

fn bytes<T>(len: usize) -> Result<usize> {
    let bytes = len.checked_mul(size_of::<T>()).filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| Failure::usage(format!("a device buffer cannot hold {len} values")))
}
