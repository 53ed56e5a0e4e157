//! Streams: queues of launches and copies that run while the host, and other streams, go on.

use std::sync::Arc;

use causes::{Failure, Result};

use crate::{
    Arg, Buffer, Device, Grid3, Kernel, Scalar, View, ViewMut, backend,
    buffer::{as_bytes, same_count},
    kernel::Value,
    pinned::CopyCounts,
    trace,
    view::Span,
};

/// A queue of work on a device, which runs in order. It does not wait for any other stream, not
/// even the default one, unless it is told to [wait for an event](Self::wait_for).
pub struct Stream {
    /// Shared with any collective that a group holds back, and with the pinned buffers that it copies.
    pub(crate) queue: Arc<backend::Stream>,
    pub(crate) device: Device,
    pub(crate) pinned_copies: Arc<CopyCounts>,
}

impl Device {
    /// The device's own queue, which [`launch`](Self::launch) and a buffer's copies use: stream 0.
    /// Dropping the result neither waits for that queue nor destroys it.
    pub fn default_stream(&self) -> Stream {
        Stream::new(self, backend::Stream::default_of(&self.context))
    }

    /// `cuStreamCreate`, `hipStreamCreateWithFlags`, `clCreateCommandQueue`.
    pub fn stream(&self) -> Result<Stream> {
        Ok(Stream::new(self, backend::Stream::new(&self.context)?))
    }

    /// A stream whose blocks start before those that wait in other streams:
    /// `cuStreamCreateWithPriority`, `hipStreamCreateWithPriority`. On OpenCL it is a plain one.
    pub fn high_priority_stream(&self) -> Result<Stream> {
        Ok(Stream::new(self, backend::Stream::with_high_priority(&self.context)?))
    }
}

impl Stream {
    fn new(device: &Device, queue: backend::Stream) -> Self {
        Self { queue: Arc::new(queue), device: device.clone(), pinned_copies: Arc::default() }
    }

    /// Like [`Device::launch`], on this stream.
    ///
    /// # Safety
    /// As for [`Device::launch`].
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        grid: impl Into<Grid3>,
        args: &[Arg<'_>],
    ) -> Result {
        self.device.check_owns("kernel", &kernel.device)?;
        for arg in args {
            if let Value::Memory(_, owner) = arg.0 {
                self.device.check_owns("buffer", owner)?;
            }
        }
        let grid = grid.into();
        trace(format_args!("launch {}{grid} on {}", kernel.name, self.device.info()));
        // Left to the drivers, both cases would pass on OpenCL and fail on CUDA and HIP.
        if grid.threads.contains(&0) {
            return Err(Failure::new("a block has no threads")
                .detail(format!("the launch was {}{grid}", kernel.name))
                .fix("give a block at least 1 thread in each dimension"));
        }
        if grid.blocks.contains(&0) {
            return Ok(());
        }
        // SAFETY: all belongs to this device, and the caller guarantees that the arguments fit.
        let launched = unsafe { kernel.function.launch(&self.queue, grid, args) };
        launched.map_err(|failure| failure.detail(format!("the launch was {}{grid}", kernel.name)))
    }

    /// Queues a copy within the device: `cuMemcpyDtoDAsync`, `hipMemcpyAsync`, `clEnqueueCopyBuffer`.
    ///
    /// OpenCL has no copy between a plain buffer and an [addressable](Device::alloc_addressable)
    /// one. Those go through the host, which waits for this stream.
    pub fn copy<'a, 'b, T: Scalar>(
        &self,
        from: impl Into<View<'a, T>>,
        to: impl Into<ViewMut<'b, T>>,
    ) -> Result {
        let (from, ViewMut(to)) = (from.into(), to.into());
        self.device.check_owns("buffer", from.device)?;
        self.device.check_owns("buffer", to.device)?;
        same_count(from.count(), to.count())?;
        if to.count() == 0 {
            return Ok(());
        }
        self.queue.copy(from.span, to.span)
    }

    /// Queues the setting of every value: `cuMemsetD32Async`, `hipMemsetD32Async`, `clEnqueueFillBuffer`.
    pub fn fill<'a, T: Scalar>(&self, to: impl Into<ViewMut<'a, T>>, value: T) -> Result {
        let ViewMut(to) = to.into();
        self.device.check_owns("buffer", to.device)?;
        if to.count() == 0 {
            return Ok(());
        }
        self.queue.fill(to.span, as_bytes(&[value]))
    }

    /// Queues a copy that fills `to` with the values of `from`, starting at index `start`:
    /// `cuMemcpyDtoHAsync`, `hipMemcpyAsync`, `clEnqueueReadBuffer`.
    ///
    /// It is for host memory that is not a [`PinnedBuffer`](crate::PinnedBuffer), such as MPI's.
    ///
    /// # Safety
    /// Until the copy is done, both must stay allocated, nothing may change `from`, and nothing
    /// else may read or write `to`. Dropping a stream other than the default one waits for it, but
    /// leaking the stream does not.
    pub unsafe fn download<T: Scalar>(
        &self,
        from: &Buffer<T>,
        start: usize,
        to: *mut [T],
    ) -> Result {
        // SAFETY: the span is as long as `to`, and the caller guarantees the rest.
        unsafe { self.queue.download(self.span(from, start, to.len())?, to.cast()) }
    }

    /// Queues a copy of `from` into `to`, starting at index `start`: `cuMemcpyHtoDAsync`,
    /// `hipMemcpyAsync`, `clEnqueueWriteBuffer`.
    ///
    /// # Safety
    /// As for [`download`](Self::download).
    pub unsafe fn upload<T: Scalar>(
        &self,
        from: *const [T],
        to: &mut Buffer<T>,
        start: usize,
    ) -> Result {
        // SAFETY: as in `download`.
        unsafe { self.queue.upload(from.cast(), self.span(to, start, from.len())?) }
    }

    /// Like [`upload`](Self::upload), but as the two rows of a matrix: `cuMemcpy2DAsync`, `hipMemcpy2DAsync`.
    ///
    /// NVIDIA's driver sends a plain upload of up to 24 KiB through the compute engine, on which
    /// processes that share a GPU must take turns. A matrix always goes through a copy engine.
    ///
    /// # Safety
    /// As for [`download`](Self::download).
    pub unsafe fn upload_as_rows(
        &self,
        from: *const [f32],
        to: &mut Buffer<f32>,
        start: usize,
    ) -> Result {
        // SAFETY: as in `download`. Floats have an even number of bytes.
        unsafe { self.queue.upload_rows(from.cast(), self.span(to, start, from.len())?, 2) }
    }

    /// Waits for all that is queued here: `cuStreamSynchronize`, `hipStreamSynchronize`, `clFinish`.
    pub fn synchronize(&self) -> Result {
        self.queue.synchronize()
    }

    /// The bytes of `count` values of `buffer`, starting at index `start`.
    fn span<'a, T: Scalar>(
        &self,
        buffer: &'a Buffer<T>,
        start: usize,
        count: usize,
    ) -> Result<Span<'a>> {
        self.device.check_owns("buffer", &buffer.device)?;
        let view = buffer.view(start..start.saturating_add(count)).map_err(|_| {
            let length = buffer.count();
            Failure::new(format!("{count} values at index {start} do not fit a buffer of {length}"))
        })?;
        Ok(view.span)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // The queue waits for its work when it is dropped, but others may keep it for longer.
        let is_default = || self.queue.id() == self.device.default_stream().queue.id();
        if Arc::strong_count(&self.queue) > 1 && !is_default() {
            let _ = self.synchronize();
        }
    }
}
