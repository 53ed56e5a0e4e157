//! OpenCL's two kinds of memory: a buffer is only a handle, and shared virtual memory has an address.

use std::{
    ffi::c_void,
    ptr::{NonNull, null, null_mut},
    sync::{Arc, Mutex},
};

use causes::{Cause, Failure, Result};
use ocl_core::{self as cl, ffi};

use super::{Context, USE_LESS_MEMORY, check, check_raw, listing};
use crate::{IpcHandle, lock};

/// NVIDIA's `clSVMAlloc` often fails while another thread allocates or frees, so threads take turns.
static SVM_ALLOCATOR: Mutex<()> = Mutex::new(());

pub(crate) struct Memory {
    context: Arc<Context>,
    allocation: Allocation,
}

enum Allocation {
    Buffer(cl::Mem),
    Shared(Shared),
}

struct Shared {
    context: Arc<Context>,
    address: NonNull<c_void>,
}

// SAFETY: the address is only passed to OpenCL, whose calls are thread-safe.
unsafe impl Send for Shared {}
// SAFETY: as for `Send`.
unsafe impl Sync for Shared {}

/// A copy to or from a part of a `Memory`.
#[derive(Clone, Copy)]
pub(super) struct Transfer<'a> {
    pub(super) queue: &'a cl::CommandQueue,
    pub(super) blocking: bool,
    pub(super) offset: usize,
    pub(super) bytes: usize,
}

impl Memory {
    pub(crate) fn alloc(context: &Arc<Context>, bytes: usize) -> Result<Self> {
        // NVIDIA's driver accepts any size here, and would fail only at the buffer's first use.
        let memory_bytes = context.properties()?.memory_bytes;
        if bytes as u64 > memory_bytes {
            let what = format!(
                "a buffer of {bytes} bytes does not fit in the device's {memory_bytes} bytes"
            );
            return Err(Failure::new(what).fix(USE_LESS_MEMORY));
        }
        Self::buffer(context, cl::MEM_READ_WRITE, bytes, None)
    }

    /// A buffer that starts as a copy of `bytes`. Unlike a write, this does not wait for the queue.
    #[cfg(feature = "collectives")]
    pub(super) fn holding(context: &Arc<Context>, bytes: &[u8]) -> Result<Self> {
        Self::buffer(context, cl::MEM_READ_ONLY | cl::MEM_COPY_HOST_PTR, bytes.len(), Some(bytes))
    }

    fn buffer(
        context: &Arc<Context>,
        flags: cl::MemFlags,
        len: usize,
        bytes: Option<&[u8]>,
    ) -> Result<Self> {
        // SAFETY: no flag lets the driver keep the host's pointer.
        let buffer = check("clCreateBuffer", unsafe {
            cl::create_buffer(&context.context, flags, len, bytes)
        })?;
        Ok(Self { context: context.clone(), allocation: Allocation::Buffer(buffer) })
    }

    pub(crate) fn alloc_addressable(context: &Arc<Context>, bytes: usize) -> Result<Self> {
        let fine_grained = listing::shares_fine_grained(context.device);
        if !fine_grained && !listing::shares_memory(context.device) {
            let failure = Failure::unavailable(
                "this device has no shared virtual memory, so its buffers have no address",
            );
            return Err(failure.because(Cause::OpenclNoSharedMemory));
        }
        let flags = ffi::CL_MEM_READ_WRITE
            | if fine_grained { ffi::CL_MEM_SVM_FINE_GRAIN_BUFFER } else { 0 };
        let _turn = lock(&SVM_ALLOCATOR);
        // SAFETY: the driver has this call, because it reports shared virtual memory.
        let address =
            NonNull::new(unsafe { ffi::clSVMAlloc(context.context.as_ptr(), flags, bytes, 0) });
        let address = address
            .ok_or_else(|| super::failure("clSVMAlloc", ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE))?;
        let shared = Shared { context: context.clone(), address };
        Ok(Self { context: context.clone(), allocation: Allocation::Shared(shared) })
    }

    pub(crate) fn address(&self) -> Result<*mut c_void> {
        match &self.allocation {
            Allocation::Shared(shared) => Ok(shared.address.as_ptr()),
            Allocation::Buffer(_) => Err(Failure::new("an OpenCL buffer has no address")
                .fix("allocate it with `alloc_addressable`")),
        }
    }

    pub(crate) fn ipc_handle(&self) -> Result<IpcHandle> {
        Err(no_ipc())
    }

    pub(crate) unsafe fn open_ipc_handle(_: &Arc<Context>, _: &IpcHandle) -> Result<Self> {
        Err(no_ipc())
    }

    pub(crate) fn write(&self, offset: usize, bytes: &[u8]) -> Result {
        self.write_on(&self.context.queue, offset, bytes)
    }

    pub(crate) fn read(&self, offset: usize, bytes: &mut [u8]) -> Result {
        self.read_on(&self.context.queue, offset, bytes)
    }

    pub(super) fn write_on(&self, queue: &cl::CommandQueue, offset: usize, bytes: &[u8]) -> Result {
        let copy = Transfer { queue, blocking: true, offset, bytes: bytes.len() };
        // SAFETY: the call blocks, and the range is that of a `Span`, which is inside this memory.
        unsafe { self.enqueue_write(copy, bytes.as_ptr().cast()) }
    }

    pub(super) fn read_on(
        &self,
        queue: &cl::CommandQueue,
        offset: usize,
        bytes: &mut [u8],
    ) -> Result {
        let copy = Transfer { queue, blocking: true, offset, bytes: bytes.len() };
        // SAFETY: as in `write_on`.
        unsafe { self.enqueue_read(copy, bytes.as_mut_ptr().cast()) }
    }

    /// Queues a copy of the bytes at `start` in `other`.
    pub(super) fn enqueue_copy(&self, copy: Transfer<'_>, other: &Self, start: usize) -> Result {
        let Transfer { queue, offset, bytes, .. } = copy;
        match (&self.allocation, &other.allocation) {
            (Allocation::Buffer(to), Allocation::Buffer(from)) => check(
                "clEnqueueCopyBuffer",
                cl::enqueue_copy_buffer::<u8, _, _, _>(
                    queue,
                    from,
                    to,
                    start,
                    offset,
                    bytes,
                    None::<cl::Event>,
                    None::<()>,
                ),
            ),
            // SAFETY: both ranges are those of a `Span`, and freeing either waits for the device.
            (Allocation::Shared(to), Allocation::Shared(from)) => unsafe {
                copy.between(to.at(offset), from.at(start))
            },
            // No call copies between the two kinds. Passing the shared address as host memory
            // would let the driver read it too early, or while it is not mapped.
            _ => {
                let mut on_host = vec![0; bytes];
                other.read_on(queue, start, &mut on_host)?;
                self.write_on(queue, offset, &on_host)
            }
        }
    }

    /// Queues the writing of `pattern` over and over.
    pub(super) fn enqueue_fill(&self, range: Transfer<'_>, pattern: &[u8]) -> Result {
        let Transfer { queue, offset, bytes, .. } = range;
        let (queue, size, pattern) = (queue.as_ptr(), pattern.len(), pattern.as_ptr().cast());
        match &self.allocation {
            // SAFETY: the range is that of a `Span`, and the driver copies the pattern.
            Allocation::Buffer(buffer) => check_raw("clEnqueueFillBuffer", unsafe {
                let to = buffer.as_ptr();
                ffi::clEnqueueFillBuffer(
                    queue,
                    to,
                    pattern,
                    size,
                    offset,
                    bytes,
                    0,
                    null(),
                    null_mut(),
                )
            }),
            // SAFETY: as for a buffer.
            Allocation::Shared(shared) => check_raw("clEnqueueSVMMemFill", unsafe {
                let to = shared.at(offset);
                ffi::clEnqueueSVMMemFill(queue, to, pattern, size, bytes, 0, null(), null_mut())
            }),
        }
    }

    pub(super) unsafe fn enqueue_write(&self, copy: Transfer<'_>, from: *const c_void) -> Result {
        let Transfer { queue, blocking, offset, bytes } = copy;
        match &self.allocation {
            // SAFETY: the caller has that many bytes on both sides, until the copy is done.
            Allocation::Buffer(buffer) => check_raw("clEnqueueWriteBuffer", unsafe {
                let (queue, buffer) = (queue.as_ptr(), buffer.as_ptr());
                ffi::clEnqueueWriteBuffer(
                    queue,
                    buffer,
                    blocking.into(),
                    offset,
                    bytes,
                    from,
                    0,
                    null(),
                    null_mut(),
                )
            }),
            // SAFETY: as for a buffer.
            Allocation::Shared(shared) => unsafe { copy.between(shared.at(offset), from) },
        }
    }

    pub(super) unsafe fn enqueue_read(&self, copy: Transfer<'_>, to: *mut c_void) -> Result {
        let Transfer { queue, blocking, offset, bytes } = copy;
        match &self.allocation {
            // SAFETY: the caller has that many bytes on both sides, until the copy is done.
            Allocation::Buffer(buffer) => check_raw("clEnqueueReadBuffer", unsafe {
                let (queue, buffer) = (queue.as_ptr(), buffer.as_ptr());
                ffi::clEnqueueReadBuffer(
                    queue,
                    buffer,
                    blocking.into(),
                    offset,
                    bytes,
                    to,
                    0,
                    null(),
                    null_mut(),
                )
            }),
            // SAFETY: as for a buffer.
            Allocation::Shared(shared) => unsafe { copy.between(to, shared.at(offset)) },
        }
    }

    /// Makes this memory a kernel's argument.
    pub(super) fn bind(&self, kernel: &cl::Kernel, index: u32) -> Result {
        match &self.allocation {
            Allocation::Buffer(buffer) => {
                check("clSetKernelArg", cl::set_kernel_arg(kernel, index, cl::ArgVal::mem(buffer)))
            }
            // SAFETY: the address came from `clSVMAlloc`.
            Allocation::Shared(shared) => check_raw("clSetKernelArgSVMPointer", unsafe {
                ffi::clSetKernelArgSVMPointer(kernel.as_ptr(), index, shared.address.as_ptr())
            }),
        }
    }
}

fn no_ipc() -> Failure {
    Failure::unavailable(
        "OpenCL cannot share a buffer between processes, as CUDA and HIP do by IPC",
    )
    .fix("use the cuda or hip backend; with no GPU, add --simulate-gpus 2")
}

impl Transfer<'_> {
    unsafe fn between(self, to: *mut c_void, from: *const c_void) -> Result {
        let (queue, blocking) = (self.queue.as_ptr(), self.blocking.into());
        // SAFETY: the caller has that many bytes at both addresses.
        check_raw("clEnqueueSVMMemcpy", unsafe {
            ffi::clEnqueueSVMMemcpy(queue, blocking, to, from, self.bytes, 0, null(), null_mut())
        })
    }
}

impl Shared {
    fn at(&self, offset: usize) -> *mut c_void {
        self.address.as_ptr().wrapping_byte_add(offset)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // Unlike `cuMemFree`, `clSVMFree` does not wait for the kernels that use the memory.
        let _ = self.context.synchronize();
        let _turn = lock(&SVM_ALLOCATOR);
        // SAFETY: the address came from `clSVMAlloc`, and nothing uses it any more.
        unsafe { ffi::clSVMFree(self.context.context.as_ptr(), self.address.as_ptr()) }
    }
}
