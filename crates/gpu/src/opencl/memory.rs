//! OpenCL's two kinds of memory: a buffer is only a handle, and shared virtual memory has an address.

use std::{
    ffi::c_void,
    ptr::{self, NonNull},
    sync::Arc,
};

use causes::{Cause, Failure, Result};
use ocl::{core as cl, ffi};

use super::{Context, check, check_raw, listing};

/// Cloning shares the memory, so a collective that is held back in a group keeps its buffer alive.
#[derive(Clone)]
pub(crate) struct Memory {
    context: Arc<Context>,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Buffer(cl::Mem),
    Shared(Arc<Shared>),
}

struct Shared {
    context: Arc<Context>,
    address: NonNull<c_void>,
}

// SAFETY: the address is only passed to OpenCL, whose calls are thread-safe.
unsafe impl Send for Shared {}
// SAFETY: as for `Send`.
unsafe impl Sync for Shared {}

const NO_EVENTS: Option<cl::Event> = None;
const NO_NEW_EVENT: Option<()> = None;

impl Memory {
    pub(crate) fn alloc(context: &Arc<Context>, bytes: usize) -> Result<Self> {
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
        Ok(Self { context: context.clone(), place: Place::Buffer(buffer) })
    }

    pub(crate) fn alloc_addressable(context: &Arc<Context>, bytes: usize) -> Result<Self> {
        let fine_grained = listing::shares_fine_grained(context.device);
        if !fine_grained && !listing::shares_memory(context.device) {
            let failure = Failure::unavailable(
                "this device has no shared virtual memory, so no buffer of it has an address",
            );
            return Err(failure.because(Cause::OpenclNoSharedMemory));
        }
        let flags = ffi::CL_MEM_READ_WRITE
            | if fine_grained { ffi::CL_MEM_SVM_FINE_GRAIN_BUFFER } else { 0 };
        // SAFETY: the driver has this call, as it has just claimed shared virtual memory.
        let address =
            NonNull::new(unsafe { ffi::clSVMAlloc(context.context.as_ptr(), flags, bytes, 0) });
        let address = address
            .ok_or_else(|| super::failure("clSVMAlloc", ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE))?;
        let shared = Shared { context: context.clone(), address };
        Ok(Self { context: context.clone(), place: Place::Shared(Arc::new(shared)) })
    }

    pub(crate) fn address(&self) -> Result<*mut c_void> {
        match &self.place {
            Place::Shared(shared) => Ok(shared.address.as_ptr()),
            Place::Buffer(_) => Err(Failure::new("an OpenCL buffer has no address")
                .fix("allocate it with `alloc_addressable`")),
        }
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result {
        match &self.place {
            // SAFETY: the call blocks, so `bytes` outlives it.
            Place::Buffer(buffer) => check("clEnqueueWriteBuffer", unsafe {
                cl::enqueue_write_buffer(
                    &self.context.queue,
                    buffer,
                    true,
                    0,
                    bytes,
                    NO_EVENTS,
                    NO_NEW_EVENT,
                )
            }),
            // SAFETY: `Buffer` passes exactly as many bytes as it allocated.
            Place::Shared(shared) => unsafe {
                shared.copy(shared.address.as_ptr(), bytes.as_ptr().cast(), bytes.len())
            },
        }
    }

    pub(crate) fn read(&self, bytes: &mut [u8]) -> Result {
        match &self.place {
            // SAFETY: the call blocks, so `bytes` outlives it.
            Place::Buffer(buffer) => check("clEnqueueReadBuffer", unsafe {
                cl::enqueue_read_buffer(
                    &self.context.queue,
                    buffer,
                    true,
                    0,
                    bytes,
                    NO_EVENTS,
                    NO_NEW_EVENT,
                )
            }),
            // SAFETY: as in `write`.
            Place::Shared(shared) => unsafe {
                shared.copy(bytes.as_mut_ptr().cast(), shared.address.as_ptr(), bytes.len())
            },
        }
    }

    /// Makes this memory a kernel's argument.
    pub(super) fn bind(&self, kernel: &cl::Kernel, index: u32) -> Result {
        match &self.place {
            Place::Buffer(buffer) => {
                check("clSetKernelArg", cl::set_kernel_arg(kernel, index, cl::ArgVal::mem(buffer)))
            }
            // SAFETY: the address came from `clSVMAlloc`.
            Place::Shared(shared) => check_raw("clSetKernelArgSVMPointer", unsafe {
                ffi::clSetKernelArgSVMPointer(kernel.as_ptr(), index, shared.address.as_ptr())
            }),
        }
    }
}

impl Shared {
    unsafe fn copy(&self, to: *mut c_void, from: *const c_void, bytes: usize) -> Result {
        // SAFETY: the caller has that many bytes at both addresses, and the call blocks.
        check_raw("clEnqueueSVMMemcpy", unsafe {
            ffi::clEnqueueSVMMemcpy(
                self.context.queue.as_ptr(),
                ffi::CL_TRUE,
                to,
                from,
                bytes,
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        })
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // Unlike `cuMemFree`, `clSVMFree` does not wait for the kernels that use the memory.
        let _ = self.context.synchronize();
        // SAFETY: the address came from `clSVMAlloc`, and nothing uses it any more.
        unsafe { ffi::clSVMFree(self.context.context.as_ptr(), self.address.as_ptr()) }
    }
}
