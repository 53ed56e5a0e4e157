//! OpenCL, through the thin wrappers of `ocl-core`, and through its raw `ffi` where it has none.

#[cfg(feature = "collectives")]
pub(crate) mod collectives;
mod listing;
mod memory;
mod stream;

use std::{
    ffi::CString,
    ptr,
    sync::{Arc, Mutex, Weak},
};

use causes::{Context as _, Failure, Result};
use num_traits::FromPrimitive;
use ocl_core::{self as cl, ffi};

pub(crate) use self::{
    listing::devices,
    memory::Memory,
    stream::{Event, Pinned, Stream},
};
use crate::{Arg, DeviceId, DeviceInfo, Grid, Image, kernel::Value, lock};

pub(crate) const NAME: &str = "OpenCL";

fn check<T>(call: &str, result: cl::Result<T>) -> Result<T> {
    result.map_err(|error| match error.api_status() {
        Some(status) => failure(call, status as i32),
        None => Failure::new(format!("{call} failed")).detail(error.to_string().trim()),
    })
}

fn check_raw(call: &str, code: i32) -> Result {
    if code == ffi::CL_SUCCESS { Ok(()) } else { Err(failure(call, code)) }
}

fn failure(call: &str, code: i32) -> Failure {
    let name = cl::Status::from_i32(code)
        .map_or("an unknown status".into(), |status| format!("{status:?}"));
    let failure = Failure::new(format!("{call} failed: {name} (error {code})"));
    match code {
        ffi::CL_INVALID_BUFFER_SIZE
        | ffi::CL_MEM_OBJECT_ALLOCATION_FAILURE
        | ffi::CL_OUT_OF_HOST_MEMORY => {
            failure.fix("use smaller buffers, or fewer ranks on each device")
        }
        _ => failure,
    }
}

pub(crate) struct Context {
    device: cl::DeviceId,
    context: cl::Context,
    queue: cl::CommandQueue,
}

impl Context {
    /// A device has one context at a time, like CUDA's primary context. So a device that is opened
    /// twice can use its own buffers through either handle, on every backend.
    pub(crate) fn open(id: DeviceId) -> Result<Arc<Self>> {
        static OPEN: Mutex<Vec<(DeviceId, Weak<Context>)>> = Mutex::new(Vec::new());

        let mut open = lock(&OPEN);
        let existing = open.iter().find(|(open_id, _)| *open_id == id);
        if let Some(context) = existing.and_then(|(_, context)| context.upgrade()) {
            return Ok(context);
        }
        let context = Arc::new(Self::create(id)?);
        open.retain(|(open_id, _)| *open_id != id);
        open.push((id, Arc::downgrade(&context)));
        Ok(context)
    }

    fn create(id: DeviceId) -> Result<Self> {
        let (platform, device) = listing::handles(id)?;
        let properties = cl::ContextProperties::new().platform(platform);
        let context =
            check("clCreateContext", cl::create_context(Some(&properties), &[device], None, None))?;
        let queue =
            check("clCreateCommandQueue", cl::create_command_queue(&context, device, None))?;
        Ok(Self { device, context, queue })
    }

    pub(crate) fn synchronize(&self) -> Result {
        check("clFinish", cl::finish(&self.queue))
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        self.context.as_ptr() == other.context.as_ptr()
    }
}

/// An OpenCL kernel stores its arguments, so only one thread at a time may set them and launch it.
pub(crate) struct Function(Mutex<cl::Kernel>);

impl Function {
    pub(crate) fn load(
        context: &Arc<Context>,
        _: &DeviceInfo,
        image: &Image,
        name: &str,
    ) -> Result<Self> {
        let source = CString::new(image.code).context(image.name)?;
        let program = check(
            "clCreateProgramWithSource",
            cl::create_program_with_source(&context.context, &[source]),
        )?;
        let built =
            cl::build_program(&program, Some(&[context.device]), &CString::default(), None, None);
        check("clBuildProgram", built).map_err(|failure| failure.at(image.name))?;
        Ok(Self(Mutex::new(check("clCreateKernel", cl::create_kernel(&program, name))?)))
    }

    pub(crate) unsafe fn launch(&self, context: &Context, grid: Grid, args: &[Arg<'_>]) -> Result {
        // OpenCL counts all the threads, where CUDA counts the blocks.
        let group = grid.threads as usize;
        // SAFETY: the caller of `Device::launch` guarantees that the arguments fit.
        unsafe { self.enqueue(context, grid.blocks as usize * group, Some(group), args) }
    }

    /// With no `group` size, the driver picks one.
    unsafe fn enqueue(
        &self,
        context: &Context,
        threads: usize,
        group: Option<usize>,
        args: &[Arg<'_>],
    ) -> Result {
        let locked = lock(&self.0);
        let kernel = locked.as_ptr();
        for (index, arg) in (0..).zip(args) {
            match &arg.0 {
                Value::Memory(memory, _) => memory.bind(&locked, index)?,
                // SAFETY: the driver copies that many bytes.
                Value::Bytes(bytes) => check_raw("clSetKernelArg", unsafe {
                    ffi::clSetKernelArg(kernel, index, bytes.len(), bytes.as_ptr().cast())
                })?,
            }
        }
        let (queue, group) =
            (context.queue.as_ptr(), group.as_ref().map_or(ptr::null(), ptr::from_ref));
        // SAFETY: each size has the one dimension that is declared; the caller guarantees the rest.
        check_raw("clEnqueueNDRangeKernel", unsafe {
            ffi::clEnqueueNDRangeKernel(
                queue,
                kernel,
                1,
                ptr::null(),
                &threads,
                group,
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        })?;
        // Starts the work, as a CUDA launch does, and does not wait for it.
        check("clFlush", cl::flush(&context.queue))
    }
}
