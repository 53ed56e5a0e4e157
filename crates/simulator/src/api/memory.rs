//! Allocating memory, and asking what a pointer points to.

use super::{copies::PitchedPointer, pointers::Out, require};
use crate::runtime::{Api, Error, Extent, Handle, Kind, Model, Placement, Result, Session};

/// `cudaMemLocation`, `CUmemLocation` and `hipMemLocation`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct MemoryLocation {
    kind: u32,
    id: i32,
}

impl MemoryLocation {
    /// The device that it names, or `None` for the host.
    pub(super) fn device(self, session: &Session) -> Result<Option<usize>> {
        match self.kind {
            1 => session.ordinal(self.id).map(Some),
            2..=4 => Ok(None),
            _ => Err(Error::InvalidValue),
        }
    }
}

/// The start of `cudaPointerAttributes` and of `hipPointerAttribute_t`, and the rest of either.
#[repr(C)]
struct PointerAttributes<Rest> {
    memory_type: u32,
    device: i32,
    device_pointer: usize,
    host_pointer: usize,
    rest: Rest,
}

impl<Rest> PointerAttributes<Rest> {
    fn of(address: usize, placement: Option<Placement>, rest: Rest) -> Self {
        const NO_DEVICE: i32 = -2;
        let (memory_type, device_pointer, host_pointer) = match placement.map(|found| found.kind) {
            None => (0, 0, address),
            Some(Kind::Pinned | Kind::Registered) => (1, address, address),
            Some(Kind::Managed) => (3, address, address),
            Some(_) => (2, address, 0),
        };
        let device = placement.map_or(NO_DEVICE, |found| found.device as i32);
        Self { memory_type, device, device_pointer, host_pointer, rest }
    }
}

/// Managed memory is always in the host's RAM here, so a hint about it is only checked.
fn check_managed(session: &mut Session, address: usize, bytes: usize) -> Result {
    let device = session.usable_device()?;
    let is_managed = session.placement(address).is_some_and(|found| found.kind == Kind::Managed);
    require(is_managed && session.buffer(device, address, bytes).is_ok())
}

/// HIP names the host by -1, where CUDA 13 has a struct.
fn check_hip_location(session: &Session, device: i32) -> Result {
    if device == -1 { Ok(()) } else { session.ordinal(device).map(drop) }
}

export! {
    fn hipMalloc | cudaMalloc | cuMemAlloc_v2 (session, address: Out<usize>, bytes: usize) {
        address.set_new(|| session.allocate(Kind::Device, bytes))
    }

    fn hipExtMallocWithFlags (session, address: Out<usize>, bytes: usize, _flags: u32) {
        address.set_new(|| session.allocate(Kind::Device, bytes))
    }

    // The driver's call has one more argument, an element's size, which every pitch here suits.
    fn hipMallocPitch | cudaMallocPitch | cuMemAllocPitch_v2 (
        session, address: Out<usize>, pitch: Out<usize>, width: usize, rows: usize
    ) {
        let (start, row_bytes) = session.allocate_pitched(width, rows)?;
        address.set(start).and(pitch.set(row_bytes))
    }

    fn hipMalloc3D | cudaMalloc3D (session, pointer: Out<PitchedPointer>, extent: Extent) {
        let Extent { width, height, depth } = extent;
        let (address, pitch) = session.allocate_pitched(width, height.saturating_mul(depth))?;
        pointer.set(PitchedPointer { address, pitch, width, height })
    }

    fn hipMallocManaged | cudaMallocManaged | cuMemAllocManaged (
        session, address: Out<usize>, bytes: usize, attach: u32
    ) {
        require(matches!(attach, 1 | 2))?;
        address.set_new(|| session.allocate(Kind::Managed, bytes))
    }

    fn hipMallocHost | cudaMallocHost | cuMemAllocHost_v2 (
        session, address: Out<usize>, bytes: usize
    ) {
        address.set_new(|| session.allocate(Kind::Pinned, bytes))
    }

    // With unified addressing all pinned memory is mapped and portable, whatever the flags say.
    fn hipHostMalloc | hipHostAlloc | cudaHostAlloc | cuMemHostAlloc (
        session, address: Out<usize>, bytes: usize, flags: u32
    ) {
        require(flags <= 7 || session.api == Api::Hip)?;
        address.set_new(|| session.allocate(Kind::Pinned, bytes))
    }

    fn hipMallocAsync | cudaMallocAsync | cuMemAllocAsync (
        session, address: Out<usize>, bytes: usize, stream: Handle
    ) {
        address.set_new(|| session.allocate_in_stream(bytes, stream))
    }

    fn cudaFree | cuMemFree_v2 (session, address: usize) {
        session.free(address, &[Kind::Device, Kind::Managed])
    }

    fn hipFree (session, address: usize) {
        session.free(address, &[Kind::Device, Kind::Managed, Kind::Pinned])
    }

    fn hipHostFree | hipFreeHost | cudaFreeHost | cuMemFreeHost (session, address: usize) {
        session.free(address, &[Kind::Pinned])
    }

    fn hipFreeAsync | cudaFreeAsync | cuMemFreeAsync (session, address: usize, stream: Handle) {
        session.free_in_stream(address, stream)
    }

    fn hipHostRegister | cudaHostRegister | cuMemHostRegister_v2 (
        session, address: usize, bytes: usize, flags: u32
    ) {
        require(flags <= 0xF)?;
        session.register(address, bytes)
    }

    fn hipHostUnregister | cudaHostUnregister | cuMemHostUnregister (session, address: usize) {
        session.unregister(address)
    }

    fn hipHostGetDevicePointer | cudaHostGetDevicePointer | cuMemHostGetDevicePointer_v2 (
        session, device_address: Out<usize>, address: usize, flags: u32
    ) {
        let is_mapped = session.placement(address).is_some_and(|found| !found.kind.is_on_device());
        require(is_mapped && flags == 0)?;
        device_address.set(address)
    }

    fn hipMemGetInfo | cudaMemGetInfo | cuMemGetInfo_v2 (
        session, free: Out<usize>, total: Out<usize>
    ) {
        free.set_if_wanted(session.free_bytes()?).and(total.set_if_wanted(Model::MEMORY_BYTES))
    }

    fn hipMemGetAddressRange | cuMemGetAddressRange_v2 (
        session, start: Out<usize>, bytes: Out<usize>, address: usize
    ) {
        let found = session.placement(address).ok_or(Error::NotFound)?;
        start.set_if_wanted(found.start).and(bytes.set_if_wanted(found.len))
    }

    fn cudaPointerGetAttributes (session, out: Out<PointerAttributes<[u64; 8]>>, address: usize) {
        out.set(PointerAttributes::of(address, session.placement(address), [0; _]))
    }

    fn hipPointerGetAttributes (session, out: Out<PointerAttributes<[u32; 2]>>, address: usize) {
        let placement = session.placement(address);
        let is_managed = placement.is_some_and(|found| found.kind == Kind::Managed);
        out.set(PointerAttributes::of(address, placement, [is_managed.into(), 0]))
    }

    fn cudaMemPrefetchAsync | cuMemPrefetchAsync_v2 (
        session, address: usize, bytes: usize, to: MemoryLocation, flags: u32, stream: Handle
    ) {
        to.device(session).and(session.usable_stream(stream)).and(require(flags == 0))?;
        check_managed(session, address, bytes)
    }

    fn hipMemPrefetchAsync (session, address: usize, bytes: usize, device: i32, stream: Handle) {
        check_hip_location(session, device).and(session.usable_stream(stream))?;
        check_managed(session, address, bytes)
    }

    fn cudaMemAdvise | cuMemAdvise_v2 (
        session, address: usize, bytes: usize, advice: u32, location: MemoryLocation
    ) {
        require(matches!(advice, 1..=6))?;
        // The first two, about reading mostly, have no location.
        if advice > 2 {
            location.device(session)?;
        }
        check_managed(session, address, bytes)
    }

    fn hipMemAdvise (session, address: usize, bytes: usize, advice: u32, device: i32) {
        require(matches!(advice, 1..=6 | 100 | 101)).and(check_hip_location(session, device))?;
        check_managed(session, address, bytes)
    }

    fn hipStreamAttachMemAsync | cudaStreamAttachMemAsync | cuStreamAttachMemAsync (
        session, stream: Handle, address: usize, bytes: usize, attach: u32
    ) {
        session.usable_stream(stream).and(require(matches!(attach, 1 | 2 | 4)))?;
        check_managed(session, address, bytes)
    }
}
