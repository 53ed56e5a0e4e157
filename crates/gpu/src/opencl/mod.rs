//! OpenCL, through the thin wrappers of `ocl-core`, and through its raw `ffi` where it has none.

#[cfg(feature = "collectives")]
pub(crate) mod collectives;
mod host_memory;
mod kernel;
mod listing;
mod memory;
mod stream;

use std::sync::{Arc, Mutex, Weak};

use causes::{Failure, Result};
use num_traits::FromPrimitive;
use ocl_core::{self as cl, ffi};

pub(crate) use self::{
    host_memory::{HostMemory, Pinned},
    kernel::{Function, Module},
    listing::devices,
    memory::Memory,
    stream::{Event, Stream},
};
use crate::{DeviceId, Properties, lock};

pub(crate) const NAME: &str = "OpenCL";

const USE_LESS_MEMORY: &str = "use smaller buffers, or fewer ranks on each device";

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
        | ffi::CL_OUT_OF_HOST_MEMORY => failure.fix(USE_LESS_MEMORY),
        _ => failure,
    }
}

pub(crate) struct Context {
    device: cl::DeviceId,
    context: cl::Context,
    queue: cl::CommandQueue,
    /// The queues of the other streams. OpenCL has no call that waits for a whole device.
    streams: Mutex<Vec<cl::CommandQueue>>,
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
        let queue = stream::create_queue(&context, device)?;
        Ok(Self { device, context, queue, streams: Mutex::default() })
    }

    pub(crate) fn properties(&self) -> Result<Properties> {
        listing::properties(self.device)
    }

    pub(crate) fn synchronize(&self) -> Result {
        let streams = lock(&self.streams).clone();
        let mut queues = streams.iter().chain([&self.queue]);
        queues.try_for_each(|queue| check("clFinish", cl::finish(queue)))
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        self.context.as_ptr() == other.context.as_ptr()
    }
}
