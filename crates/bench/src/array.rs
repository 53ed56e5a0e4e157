//! An array of floats for MPI to send or receive. It hides the difference between the host, staged
//! and GPU-aware paths, so each test is written once.

use std::borrow::Cow;

use bench_flags::Path;
use causes::Result;
use gpu::{Buffer, Device};
use mpi::{
    datatype::{DynBuffer, DynBufferMut},
    traits::*,
};

pub(crate) struct Array {
    storage: Storage,
    /// The pointer that MPI gets. It is computed once, because a small call takes only about 100 ns.
    address: *mut f32,
    count: usize,
}

enum Storage {
    Host(Vec<f32>),
    /// The host's copy is ordinary memory, as in step 3, but is kept from call to call.
    Staged(Vec<f32>, Buffer<f32>, Device),
    Device(Buffer<f32>),
}

impl Array {
    pub(crate) fn new(path: Path, device: &Device, mut values: Vec<f32>) -> Result<Self> {
        let count = values.len();
        let (address, storage) = match path {
            Path::Host => (values.as_mut_ptr(), Storage::Host(values)),
            Path::GpuAware => {
                let mut buffer = device.alloc_addressable(count)?;
                buffer.copy_from_host(&values)?;
                (buffer.device_pointer()?, Storage::Device(buffer))
            }
            _ => {
                let buffer = device_buffer(device, &values)?;
                // Poison the host's copy, so that a missing download shows as wrong values.
                values.fill(f32::NAN);
                (values.as_mut_ptr(), Storage::Staged(values, buffer, device.clone()))
            }
        };
        device.synchronize()?;
        Ok(Self { storage, address, count })
    }

    /// On the staged path, copies the values to the host. Call it before MPI reads them.
    pub(crate) fn stage_to_host(&mut self) -> Result {
        match &mut self.storage {
            Storage::Staged(on_host, buffer, _) => buffer.copy_into(on_host),
            Storage::Host(_) | Storage::Device(_) => Ok(()),
        }
    }

    /// On the staged path, copies the values to the device. Call it after MPI has written them.
    pub(crate) fn stage_to_device(&mut self) -> Result {
        match &mut self.storage {
            // A copy from pageable memory may return while its last part is still on the way.
            Storage::Staged(on_host, buffer, device) => {
                buffer.copy_from_host(on_host).and_then(|()| device.synchronize())
            }
            Storage::Host(_) | Storage::Device(_) => Ok(()),
        }
    }

    /// The values at the end of the path: on the host for the host path, and otherwise on the device.
    pub(crate) fn values(&self) -> Result<Cow<'_, [f32]>> {
        match &self.storage {
            Storage::Host(values) => Ok(values.into()),
            Storage::Staged(_, buffer, _) | Storage::Device(buffer) => {
                Ok(buffer.copy_to_host()?.into())
            }
        }
    }

    pub(crate) fn send_buffer(&self) -> DynBuffer<'_> {
        // SAFETY: there are `count` floats at the address, and only MPI dereferences it.
        unsafe { DynBuffer::from_raw(self.address, self.count as i32, f32::equivalent_datatype()) }
    }

    pub(crate) fn receive_buffer(&mut self) -> DynBufferMut<'_> {
        // SAFETY: as in `send_buffer`, and the `&mut` borrow excludes other access.
        unsafe {
            DynBufferMut::from_raw(self.address, self.count as i32, f32::equivalent_datatype())
        }
    }

    /// The array cut into `parts` of equal length, each a message of its own.
    pub(crate) fn messages(&mut self, parts: usize) -> Vec<DynBufferMut<'_>> {
        let (length, float) = (self.count / parts, f32::equivalent_datatype());
        let start = |part: usize| self.address.wrapping_add(part * length);
        // SAFETY: as in `receive_buffer`, and no two parts overlap.
        (0..parts)
            .map(|part| unsafe { DynBufferMut::from_raw(start(part), length as i32, float) })
            .collect()
    }
}

/// A device buffer with these values in it.
pub(crate) fn device_buffer(device: &Device, values: &[f32]) -> Result<Buffer<f32>> {
    let mut buffer = device.alloc(values.len())?;
    buffer.copy_from_host(values)?;
    device.synchronize()?;
    Ok(buffer)
}
