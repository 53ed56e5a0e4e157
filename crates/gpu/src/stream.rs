//! Copies that run while the host does something else: streams, events and pinned memory.

use causes::{Failure, Result};

use crate::{Buffer, Device, Scalar, backend};

/// An extra queue of work on a device. It does not wait for any other, not even the device's own.
pub struct Stream {
    queue: backend::Stream,
    device: Device,
}

/// A point in a stream that the host can wait for.
pub struct Event {
    marker: backend::Event,
    device: Device,
}

/// Keeps host memory pinned, until it is dropped.
pub struct Pinned {
    _until_dropped: backend::Pinned,
}

impl Device {
    /// `cuStreamCreate`, `hipStreamCreateWithFlags`, `clCreateCommandQueue`.
    pub fn stream(&self) -> Result<Stream> {
        Ok(Stream { queue: backend::Stream::new(&self.context)?, device: self.clone() })
    }

    /// `cuEventCreate`, `hipEventCreateWithFlags`. OpenCL makes one only when it is recorded.
    pub fn event(&self) -> Result<Event> {
        Ok(Event { marker: backend::Event::new(&self.context)?, device: self.clone() })
    }

    /// Locks `memory` in place, so that the device can copy it with no help from the CPU:
    /// `cuMemHostRegister`, `hipHostRegister`. OpenCL has no such call, and nothing is done.
    ///
    /// # Safety
    /// `memory` must stay allocated until the result is dropped, and for ever if it is leaked.
    pub unsafe fn pin<T: Scalar>(&self, memory: *mut [T]) -> Result<Pinned> {
        let bytes = memory.len() * size_of::<T>();
        // SAFETY: the caller keeps the memory allocated.
        let pinned = unsafe { backend::Pinned::new(&self.context, memory.cast(), bytes) }?;
        Ok(Pinned { _until_dropped: pinned })
    }
}

impl Stream {
    /// Queues a copy that fills `to` with the values of `from`, starting at index `start`:
    /// `cuMemcpyDtoHAsync`, `hipMemcpyAsync`, `clEnqueueReadBuffer`.
    ///
    /// # Safety
    /// Until the copy is done, both must stay allocated, nothing may change `from`, and nothing
    /// else may read or write `to`. Dropping the stream waits for it, but leaking the stream does not.
    pub unsafe fn download<T: Scalar>(
        &self,
        from: &Buffer<T>,
        start: usize,
        to: *mut [T],
    ) -> Result {
        let (offset, bytes) = self.byte_range(from, start, to.len())?;
        // SAFETY: the range is inside the buffer, and the caller guarantees the rest.
        unsafe { self.queue.download(&from.memory, offset, to.cast(), bytes) }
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
        let (offset, bytes) = self.byte_range(to, start, from.len())?;
        // SAFETY: as in `download`.
        unsafe { self.queue.upload(from.cast(), &to.memory, offset, bytes) }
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
        let (offset, bytes) = self.byte_range(to, start, from.len())?;
        // SAFETY: as in `download`. Floats have an even number of bytes.
        unsafe { self.queue.upload_rows(from.cast(), &to.memory, offset, bytes / 2, 2) }
    }

    /// Moves `event` to the end of what is queued now: `cuEventRecord`, `hipEventRecord`,
    /// `clEnqueueMarkerWithWaitList`.
    pub fn record(&self, event: &mut Event) -> Result {
        self.device.check_owns("event", &event.device)?;
        self.queue.record(&mut event.marker)
    }

    /// Waits for all that is queued here: `cuStreamSynchronize`, `hipStreamSynchronize`, `clFinish`.
    pub fn synchronize(&self) -> Result {
        self.queue.synchronize()
    }

    /// The offset and the length in bytes of `count` values of `buffer`, starting at index `start`.
    fn byte_range<T: Scalar>(
        &self,
        buffer: &Buffer<T>,
        start: usize,
        count: usize,
    ) -> Result<(usize, usize)> {
        self.device.check_owns("buffer", &buffer.device)?;
        let length = buffer.count();
        if start > length || count > length - start {
            let what = format!("{count} values at index {start} do not fit a buffer of {length}");
            return Err(Failure::new(what));
        }
        Ok((start * size_of::<T>(), count * size_of::<T>()))
    }
}

impl Event {
    /// Waits for what was queued before it, if it was ever recorded: `cuEventSynchronize`,
    /// `hipEventSynchronize`, `clWaitForEvents`.
    pub fn synchronize(&self) -> Result {
        self.marker.synchronize()
    }
}
