//! OpenCL's two kinds of memory: a buffer is only a handle, and shared virtual memory has an address.

use std::{
    ffi::c_void,
    ptr::{NonNull, null, null_mut},
    sync::Arc,
};

use causes::{Cause, Failure, Result};
use ocl_core::{self as cl, ffi};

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

/// A copy between the host and a part of a `Memory`.
#[derive(Clone, Copy)]
pub(super) struct Transfer<'a> {
    pub(super) queue: &'a cl::CommandQueue,
    pub(super) blocks: bool,
    pub(super) offset: usize,
    pub(super) bytes: usize,
}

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
        let copy =
            Transfer { queue: &self.context.queue, blocks: true, offset: 0, bytes: bytes.len() };
        // SAFETY: the call blocks, and `Buffer` passes exactly as many bytes as it allocated.
        unsafe { self.enqueue_write(copy, bytes.as_ptr().cast()) }
    }

    pub(crate) fn read(&self, bytes: &mut [u8]) -> Result {
        let copy =
            Transfer { queue: &self.context.queue, blocks: true, offset: 0, bytes: bytes.len() };
        // SAFETY: as in `write`.
        unsafe { self.enqueue_read(copy, bytes.as_mut_ptr().cast()) }
    }

    pub(crate) fn copy_from(&mut self, other: &Self, bytes: usize) -> Result {
        let queue = &self.context.queue;
        let copy = Transfer { queue, blocks: false, offset: 0, bytes };
        match (&self.place, &other.place) {
            (Place::Buffer(to), Place::Buffer(from)) => check(
                "clEnqueueCopyBuffer",
                cl::enqueue_copy_buffer::<u8, _, _, _>(
                    queue,
                    from,
                    to,
                    0,
                    0,
                    bytes,
                    None::<cl::Event>,
                    None::<()>,
                ),
            ),
            // SAFETY: both hold that many bytes, and freeing shared memory waits for this queue.
            (_, Place::Shared(from)) => unsafe { self.enqueue_write(copy, from.address.as_ptr()) },
            // SAFETY: likewise.
            (Place::Shared(to), _) => unsafe { other.enqueue_read(copy, to.address.as_ptr()) },
        }
    }

    pub(super) unsafe fn enqueue_write(&self, copy: Transfer<'_>, from: *const c_void) -> Result {
        let Transfer { queue, blocks, offset, bytes } = copy;
        match &self.place {
            // SAFETY: the caller has that many bytes on both sides, until the copy is done.
            Place::Buffer(buffer) => check_raw("clEnqueueWriteBuffer", unsafe {
                let (queue, buffer) = (queue.as_ptr(), buffer.as_ptr());
                ffi::clEnqueueWriteBuffer(
                    queue,
                    buffer,
                    blocks.into(),
                    offset,
                    bytes,
                    from,
                    0,
                    null(),
                    null_mut(),
                )
            }),
            // SAFETY: likewise.
            Place::Shared(shared) => unsafe { copy.between(shared.at(offset), from) },
        }
    }

    pub(super) unsafe fn enqueue_read(&self, copy: Transfer<'_>, to: *mut c_void) -> Result {
        let Transfer { queue, blocks, offset, bytes } = copy;
        match &self.place {
            // SAFETY: the caller has that many bytes on both sides, until the copy is done.
            Place::Buffer(buffer) => check_raw("clEnqueueReadBuffer", unsafe {
                let (queue, buffer) = (queue.as_ptr(), buffer.as_ptr());
                ffi::clEnqueueReadBuffer(
                    queue,
                    buffer,
                    blocks.into(),
                    offset,
                    bytes,
                    to,
                    0,
                    null(),
                    null_mut(),
                )
            }),
            // SAFETY: likewise.
            Place::Shared(shared) => unsafe { copy.between(to, shared.at(offset)) },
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

impl Transfer<'_> {
    unsafe fn between(self, to: *mut c_void, from: *const c_void) -> Result {
        let (queue, blocks) = (self.queue.as_ptr(), self.blocks.into());
        // SAFETY: the caller has that many bytes at both addresses.
        check_raw("clEnqueueSVMMemcpy", unsafe {
            ffi::clEnqueueSVMMemcpy(queue, blocks, to, from, self.bytes, 0, null(), null_mut())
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
        // SAFETY: the address came from `clSVMAlloc`, and nothing uses it any more.
        unsafe { ffi::clSVMFree(self.context.context.as_ptr(), self.address.as_ptr()) }
    }
}
