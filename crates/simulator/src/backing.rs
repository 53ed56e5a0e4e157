//! Lets a stand-in for a GPU-aware MPI reach device memory, as a network card would.
//!
//! The vendors' copies would not do: they wait for queued kernels, and a real MPI does not.

use std::mem::MaybeUninit;

use crate::runtime;

/// An allocation of device memory, and the host address of its bytes.
/// All three are 0 for an address that was freed, or is out of bounds.
#[derive(Default)]
#[repr(C)]
struct Allocation {
    start: usize,
    size: usize,
    backing: usize,
}

/// Describes the allocation that holds `address`, unless the host can use that address as it is.
#[unsafe(no_mangle)]
extern "C" fn bootcamp_simulator_find_allocation(
    address: usize,
    found: &mut MaybeUninit<Allocation>,
) -> bool {
    find(address).map(|allocation| found.write(allocation)).is_some()
}

fn find(address: usize) -> Option<Allocation> {
    let found = runtime::with(runtime::started_vendor()?, |session| {
        let Some(placement) = session.placement(address).filter(|found| found.kind.is_on_device())
        else {
            return Ok(session.is_stray(address).then(Allocation::default));
        };
        let (start, size) = (placement.start, placement.len);
        let backing = session.buffer(placement.device, start, size)?.as_ptr() as usize;
        Ok(Some(Allocation { start, size, backing }))
    });
    found.ok()?
}
