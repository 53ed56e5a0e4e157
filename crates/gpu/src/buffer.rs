//! Arrays in device memory, and the copies that wait for the device's own queue.

use std::{marker::PhantomData, sync::Arc};

use causes::{Failure, Result};

use crate::{Arg, Device, backend, kernel::Value};

/// A number type that has the same layout on host and device, and no invalid bit patterns.
pub trait Scalar: Copy + Default + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! scalars {
    ($($number:ty),*) => {$(
        impl sealed::Sealed for $number {}
        impl Scalar for $number {}
    )*};
}
scalars!(u8, i32, u32, i64, u64, f32, f64);

pub(crate) fn as_bytes<T: Scalar>(values: &[T]) -> &[u8] {
    // SAFETY: a `Scalar` has no padding.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// An array in a device's memory, freed when it is dropped.
pub struct Buffer<T> {
    /// Shared with any collective that a group holds back, which so keeps the memory alive.
    pub(crate) memory: Arc<backend::Memory>,
    pub(crate) device: Device,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Scalar> Buffer<T> {
    pub(crate) fn new(device: &Device, memory: backend::Memory, len: usize) -> Self {
        Self { memory: Arc::new(memory), device: device.clone(), len, element: PhantomData }
    }

    /// How many values it holds.
    pub fn count(&self) -> usize {
        self.len
    }

    /// Whether it was allocated on `device`.
    pub fn is_on(&self, device: &Device) -> bool {
        self.device.context == device.context
    }

    /// Copies `values` in, after the work already queued: `cuMemcpyHtoD`, `hipMemcpy`,
    /// `clEnqueueWriteBuffer`.
    pub fn copy_from_host(&mut self, values: &[T]) -> Result {
        same_count(values.len(), self.len)?;
        self.memory.write(as_bytes(values))
    }

    /// Waits for the work already queued, then copies the values out: `cuMemcpyDtoH`, `hipMemcpy`,
    /// `clEnqueueReadBuffer`.
    pub fn copy_to_host(&self) -> Result<Vec<T>> {
        let mut values = vec![T::default(); self.len];
        self.copy_into(&mut values)?;
        Ok(values)
    }

    /// Like [`copy_to_host`](Self::copy_to_host), but into a slice that you provide.
    pub fn copy_into(&self, values: &mut [T]) -> Result {
        same_count(self.len, values.len())?;
        let size = size_of_val(values);
        // SAFETY: the slice covers exactly `values`, and any bits are a valid `Scalar`.
        let bytes = unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size) };
        self.memory.read(bytes)
    }

    /// Queues a copy of `other`, which must be on the same device: `cuMemcpyDtoDAsync`, `hipMemcpyAsync`,
    /// `clEnqueueCopyBuffer`.
    pub fn copy_from_device(&mut self, other: &Self) -> Result {
        self.device.check_owns("buffer", &other.device)?;
        same_count(other.len, self.len)?;
        self.memory.copy_from(&other.memory, self.len * size_of::<T>())
    }

    /// Its address on the device, which the host must not dereference. This does not wait for kernels.
    pub fn device_pointer(&self) -> Result<*mut T> {
        Ok(self.memory.address()?.cast())
    }
}

pub(crate) fn same_count(from: usize, to: usize) -> Result {
    if from != to {
        return Err(Failure::new(format!("cannot copy {from} values into a buffer of {to}")));
    }
    Ok(())
}

impl<'a, T: Scalar> From<&'a mut Buffer<T>> for Arg<'a> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        Self::from(&*buffer)
    }
}

impl<'a, T: Scalar> From<&'a Buffer<T>> for Arg<'a> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Arg(Value::Memory(&buffer.memory, &buffer.device))
    }
}
