//! A stream is an extra command queue, and an event is a marker in it.

use std::{ffi::c_void, sync::Arc};

use causes::Result;
use ocl_core as cl;

use super::{Context, Memory, check, memory::Transfer};

pub(crate) struct Stream(cl::CommandQueue);

impl Stream {
    pub(crate) fn new(context: &Arc<Context>) -> Result<Self> {
        let queue = cl::create_command_queue(&context.context, context.device, None);
        check("clCreateCommandQueue", queue).map(Self)
    }

    pub(crate) unsafe fn download(
        &self,
        from: &Memory,
        offset: usize,
        to: *mut c_void,
        bytes: usize,
    ) -> Result {
        // SAFETY: the caller of `Stream::download` keeps both sides valid until the copy is done.
        unsafe {
            from.enqueue_read(Transfer { queue: &self.0, blocking: false, offset, bytes }, to)
        }?;
        check("clFlush", cl::flush(&self.0))
    }

    pub(crate) unsafe fn upload(
        &self,
        from: *const c_void,
        to: &Memory,
        offset: usize,
        bytes: usize,
    ) -> Result {
        // SAFETY: the caller of `Stream::upload` keeps both sides valid until the copy is done.
        unsafe {
            to.enqueue_write(Transfer { queue: &self.0, blocking: false, offset, bytes }, from)
        }?;
        check("clFlush", cl::flush(&self.0))
    }

    pub(crate) unsafe fn upload_rows(
        &self,
        from: *const c_void,
        to: &Memory,
        offset: usize,
        width: usize,
        rows: usize,
    ) -> Result {
        // SAFETY: as in `upload`, because the rows have no gaps between them.
        unsafe { self.upload(from, to, offset, width * rows) }
    }

    pub(crate) fn record(&self, event: &mut Event) -> Result {
        let mut marker = cl::Event::null();
        let queued =
            cl::enqueue_marker_with_wait_list(&self.0, None::<cl::Event>, Some(&mut marker), None);
        check("clEnqueueMarkerWithWaitList", queued)?;
        event.0 = Some(marker);
        Ok(())
    }

    pub(crate) fn synchronize(&self) -> Result {
        check("clFinish", cl::finish(&self.0))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // Otherwise a queued copy could outlive the memory that it uses.
        let _ = self.synchronize();
    }
}

pub(crate) struct Event(Option<cl::Event>);

impl Event {
    pub(crate) fn new(_: &Arc<Context>) -> Result<Self> {
        Ok(Self(None))
    }

    pub(crate) fn synchronize(&self) -> Result {
        self.0.iter().try_for_each(|marker| check("clWaitForEvents", cl::wait_for_event(marker)))
    }
}

/// An OpenCL driver pins only memory that it allocated itself.
pub(crate) struct Pinned;

impl Pinned {
    pub(crate) unsafe fn new(_: &Arc<Context>, _: *mut c_void, _: usize) -> Result<Self> {
        Ok(Self)
    }
}
