//! Hands device memory to the `mpi` crate's calls, blocking or not, with no raw pointer.

use std::{ffi::c_void, marker::PhantomData};

use causes::{Cause, Failure, Result};
use gpu::{Device, Scalar, View, ViewMut};
use mpi::{
    Count,
    datatype::{AsDatatype, Buffer, BufferMut, Collection, Equivalence, Pointer, PointerMut},
};

use crate::{Awareness, gpu_awareness, library};

/// Evidence that the MPI can read and write one device's memory.
///
/// MPI knows nothing of streams. Synchronize before it reads what a stream writes, or writes what
/// a stream uses.
///
/// An MPI's yes may not cover all of its calls. CUDA-aware Open MPI 5 crashes on device memory in
/// `MPI_Iallreduce` and `MPI_Ireduce`, so use the blocking reductions.
///
/// ```no_run
/// # use mpi::traits::*;
/// # fn exchange(world: &ranks::World, device: &gpu::Device, peer: i32) -> causes::Result {
/// let aware = ranks::GpuAware::check(device)?;
/// let mut rows = device.alloc_addressable::<f32>(200)?;
/// let [halo, edge] = rows.views_mut([0..100, 100..200])?;
/// let (send, mut receive) = (aware.send_buffer(&edge)?, aware.receive_buffer(halo)?);
/// device.synchronize()?;
/// mpi::request::scope(|scope| {
///     let receiving = world.process_at_rank(peer).immediate_receive_into(scope, &mut receive);
///     world.process_at_rank(peer).send(&send);
///     receiving.wait();
/// });
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct GpuAware(Device);

/// Device memory that MPI may read. It borrows its buffer, and a request borrows it in turn.
pub struct SendBuffer<'a, T> {
    address: *mut T,
    count: Count,
    _view: PhantomData<View<'a, T>>,
}

/// Device memory that MPI may write, or read.
pub struct ReceiveBuffer<'a, T>(SendBuffer<'a, T>);

impl GpuAware {
    /// Asks the MPI, and fails unless it says yes.
    pub fn check(device: &Device) -> Result<Self> {
        match gpu_awareness(device.info()) {
            Awareness::Yes(_) => Ok(Self(device.clone())),
            Awareness::No(refusal) => Err(refusal),
            Awareness::Unknown => Err(Failure::unavailable(format!(
                "{} has no way to say whether it can read the memory of {}",
                library(),
                device.info()
            ))
            .because(Cause::MpiNotGpuAware)
            .fix("if you know that it can, call `GpuAware::assume` in place of `check`")),
        }
    }

    /// Does not ask.
    ///
    /// # Safety
    /// The MPI must be able to read and write this device's memory. One that cannot takes the
    /// device's addresses for the host's, and crashes.
    pub unsafe fn assume(device: &Device) -> Self {
        Self(device.clone())
    }

    /// All or part of a buffer from [`Device::alloc_addressable`], for MPI to read.
    pub fn send_buffer<'a, T: Scalar>(
        &self,
        values: impl Into<View<'a, T>>,
    ) -> Result<SendBuffer<'a, T>> {
        let view = values.into();
        if !view.is_on(&self.0) {
            return Err(Failure::new("cannot give MPI a buffer that belongs to another device")
                .fix(format!("allocate it on {}", self.0.info())));
        }
        let count = Count::try_from(view.count()).map_err(|_| {
            Failure::usage(format!("MPI cannot count {} values in an int", view.count()))
                .fix("make a call for each part of the buffer")
        })?;
        Ok(SendBuffer { address: view.device_pointer()?, count, _view: PhantomData })
    }

    /// Like [`send_buffer`](Self::send_buffer), for MPI to write.
    pub fn receive_buffer<'a, T: Scalar>(
        &self,
        values: impl Into<ViewMut<'a, T>>,
    ) -> Result<ReceiveBuffer<'a, T>> {
        self.send_buffer(values.into()).map(ReceiveBuffer)
    }
}

/// Makes `$type` an `mpi::datatype::Buffer`, whose `SendBuffer` is `self$(.$field)?`.
macro_rules! readable_by_mpi {
    ($type:ident $(, $field:tt)?) => {
        // SAFETY: the memory holds values of `T`.
        unsafe impl<T: Equivalence> AsDatatype for $type<'_, T> {
            type Out = T::Out;
            fn as_datatype(&self) -> T::Out {
                T::equivalent_datatype()
            }
        }
        // SAFETY: the count is that of the view.
        unsafe impl<T> Collection for $type<'_, T> {
            fn count(&self) -> Count {
                self$(.$field)?.count
            }
        }
        // SAFETY: the view's buffer is borrowed, and `GpuAware` shows that MPI can reach it.
        unsafe impl<T> Pointer for $type<'_, T> {
            fn pointer(&self) -> *const c_void {
                self$(.$field)?.address.cast()
            }
        }
        // SAFETY: the address, the count and the type describe the same view.
        unsafe impl<T: Equivalence> Buffer for $type<'_, T> {}
    };
}
readable_by_mpi!(SendBuffer);
readable_by_mpi!(ReceiveBuffer, 0);

// SAFETY: as for `Pointer`, and the view was one for writing.
unsafe impl<T> PointerMut for ReceiveBuffer<'_, T> {
    fn pointer_mut(&mut self) -> *mut c_void {
        self.0.address.cast()
    }
}

// SAFETY: as for `Buffer`, and any bits are a valid `Scalar`.
unsafe impl<T: Equivalence> BufferMut for ReceiveBuffer<'_, T> {}
