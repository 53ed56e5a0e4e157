//! OpenCL, through the thin wrappers of `ocl-core`, and its raw `ffi` where that has gaps.

#[cfg(feature = "collectives")]
pub(crate) mod collectives;
mod listing;
mod memory;
mod stream;

use std::{ffi::CString, ptr, sync::Arc};

use causes::{Context as _, Failure, Result};
use num_traits::FromPrimitive;
use ocl_core::{self as cl, ffi};

pub(crate) use self::{
    listing::devices,
    memory::Memory,
    stream::{Event, Pinned, Stream},
};
use crate::{Arg, DeviceId, DeviceInfo, Grid, Image, kernel::Value};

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
    pub(crate) fn open(id: DeviceId) -> Result<Self> {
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

pub(crate) struct Function(cl::Kernel);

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
        Ok(Self(check("clCreateKernel", cl::create_kernel(&program, name))?))
    }

    pub(crate) unsafe fn launch(&self, context: &Context, grid: Grid, args: &[Arg<'_>]) -> Result {
        // OpenCL counts all the threads, where CUDA counts the blocks.
        let group = grid.threads as usize;
        // SAFETY: the caller of `Device::launch` vouches for the arguments.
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
        let kernel = self.0.as_ptr();
        for (index, arg) in (0..).zip(args) {
            match &arg.0 {
                Value::Memory(memory) => memory.bind(&self.0, index)?,
                // SAFETY: the driver copies that many bytes.
                Value::Bytes(bytes) => check_raw("clSetKernelArg", unsafe {
                    ffi::clSetKernelArg(kernel, index, bytes.len(), bytes.as_ptr().cast())
                })?,
            }
        }
        let (queue, group) =
            (context.queue.as_ptr(), group.as_ref().map_or(ptr::null(), ptr::from_ref));
        // SAFETY: each size has the one dimension that is declared; the caller vouches for the rest.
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
