//! Two ways to send a rank's first and last cells to its neighbours, and receive theirs as halos.
//!
//! Both use `MPI_Sendrecv`, which cannot deadlock here, as a ring of `MPI_Send` calls can.

use causes::Result;
use gpu::{Buffer, Stream};
use mpi::{
    datatype::{DynBuffer, DynBufferMut},
    point_to_point::send_receive_into,
    traits::*,
};
use ranks::World;

use crate::problem::Part;

/// The cell at `from` goes to the rank `to`, while the rank `source` fills the halo at `into`.
struct Shift {
    from: usize,
    to: i32,
    into: usize,
    source: i32,
}

fn shifts(part: &Part) -> [Shift; 2] {
    [
        Shift { from: 1, to: part.left, into: part.cells + 1, source: part.right },
        Shift { from: part.cells, to: part.right, into: 0, source: part.left },
    ]
}

/// Works with any MPI, because MPI sees only host memory.
pub fn exchange_staged(world: &World, part: &Part, stream: &Stream, u: &mut Buffer<f32>) -> Result {
    for Shift { from, to, into, source } in shifts(part) {
        let (to, source) = (world.process_at_rank(to), world.process_at_rank(source));
        let (mut cell, mut halo) = ([0.0], [0.0]);
        // SAFETY: nothing touches `cell` or `u` until `synchronize` has waited for the copy.
        unsafe { stream.download(u, from, &mut cell[..])? };
        stream.synchronize()?;
        send_receive_into(&cell[..], &to, &mut halo[..], &source);
        // SAFETY: the same holds for `halo`.
        unsafe { stream.upload(&halo[..], u, into)? };
        stream.synchronize()?;
    }
    Ok(())
}

/// The same MPI calls, on the device's own addresses. The MPI must be GPU-aware.
pub fn exchange_gpu_aware(world: &World, part: &Part, u: &mut Buffer<f32>) -> Result {
    assert_eq!(u.count(), part.cells + 2);
    let (start, float) = (u.device_pointer()?, f32::equivalent_datatype());
    for Shift { from, to, into, source } in shifts(part) {
        let (to, source) = (world.process_at_rank(to), world.process_at_rank(source));
        // SAFETY: these are two different cells of `u`, and only MPI dereferences them.
        let (cell, mut halo) = unsafe {
            (
                DynBuffer::from_raw(start.wrapping_add(from), 1, float),
                DynBufferMut::from_raw(start.wrapping_add(into), 1, float),
            )
        };
        send_receive_into(&cell, &to, &mut halo, &source);
    }
    Ok(())
}
