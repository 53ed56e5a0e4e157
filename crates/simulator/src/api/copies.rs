//! The many forms of `memcpy` and `memset`.

use super::{
    pointers::{In, Out},
    require,
};
use crate::runtime::{
    Direction, Error, Extent, Handle, Layout,
    Order::{self, InStream, Synchronous},
    Result, Session,
};

/// `cudaPitchedPtr` and `hipPitchedPtr`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct PitchedPointer {
    pub(super) address: usize,
    pub(super) pitch: usize,
    pub(super) width: usize,
    pub(super) height: usize,
}

impl PitchedPointer {
    /// The box whose first corner is at `x` bytes, `y` rows and `z` slices.
    fn layout(self, [x, y, z]: [usize; 3]) -> Layout {
        let row = z.saturating_mul(self.height).saturating_add(y);
        let address = row.saturating_mul(self.pitch).saturating_add(x).saturating_add(self.address);
        Layout { address, pitch: self.pitch, rows_per_slice: self.height }
    }
}

/// `cudaMemcpy3DParms` and `hipMemcpy3DParms`.
#[repr(C)]
struct Copy3d {
    source: Side3d,
    target: Side3d,
    extent: Extent,
    direction: Direction,
}

#[repr(C)]
struct Side3d {
    array: Handle,
    corner: [usize; 3],
    pointer: PitchedPointer,
}

impl Copy3d {
    fn run(&self, session: &mut Session, order: Order) -> Result {
        require(self.source.array == 0 && self.target.array == 0)?;
        let [to, from] = [&self.target, &self.source].map(|side| side.pointer.layout(side.corner));
        session.copy_box((to, from, self.extent), self.direction, order)
    }
}

/// `CUDA_MEMCPY2D`.
#[repr(C)]
struct Copy2d {
    source: Side2d,
    target: Side2d,
    width: usize,
    height: usize,
}

#[repr(C)]
struct Side2d {
    x: usize,
    y: usize,
    memory_type: u32,
    host_address: usize,
    device_address: usize,
    array: Handle,
    pitch: usize,
}

impl Copy2d {
    fn run(&self, session: &mut Session, order: Order) -> Result {
        let layout = |side: &Side2d| {
            let address = match side.memory_type {
                1 => side.host_address,
                2 | 4 => side.device_address,
                _ => return Err(Error::InvalidValue),
            };
            require(self.width <= side.pitch)?;
            let pointer = PitchedPointer { address, pitch: side.pitch, width: 0, height: 0 };
            Ok(pointer.layout([side.x, side.y, 0]))
        };
        let extent = Extent::rows(self.width, self.height);
        let copy = (layout(&self.target)?, layout(&self.source)?, extent);
        session.copy_box(copy, Direction::DEFAULT, order)
    }
}

/// The device's address of `bytes` bytes at `offset` in a variable.
fn within(session: &mut Session, symbol: usize, offset: usize, bytes: usize) -> Result<usize> {
    let variable = session.symbol(symbol)?;
    require(offset.saturating_add(bytes) <= variable.len)?;
    Ok(variable.start + offset)
}

/// Exports a call and its `Async` form, which takes a stream after the same arguments.
macro_rules! export_both_forms {
    ($(
        fn $($plain:ident)|+, $($in_stream:ident)|+
        ($session:ident, $order:ident $(, $name:ident: $type:ty)*) $body:block
    )*) => {
        export! {$(
            fn $($plain)|+ ($session $(, $name: $type)*) {
                let $order = Synchronous;
                $body
            }

            fn $($in_stream)|+ ($session $(, $name: $type)*, stream: Handle) {
                let $order = InStream(stream);
                $body
            }
        )*}
    };
}

export_both_forms! {
    fn hipMemcpy | cudaMemcpy, hipMemcpyAsync | cudaMemcpyAsync (
        session, order, to: usize, from: usize, bytes: usize, direction: Direction
    ) {
        session.copy((to, from, bytes), direction, order)
    }

    fn cuMemcpy, cuMemcpyAsync (session, order, to: usize, from: usize, bytes: usize) {
        session.copy((to, from, bytes), Direction::DEFAULT, order)
    }

    fn hipMemcpyHtoD | cuMemcpyHtoD_v2, hipMemcpyHtoDAsync | cuMemcpyHtoDAsync_v2 (
        session, order, to: usize, from: usize, bytes: usize
    ) {
        session.copy((to, from, bytes), Direction::TO_DEVICE, order)
    }

    fn hipMemcpyDtoH | cuMemcpyDtoH_v2, hipMemcpyDtoHAsync | cuMemcpyDtoHAsync_v2 (
        session, order, to: usize, from: usize, bytes: usize
    ) {
        session.copy((to, from, bytes), Direction::TO_HOST, order)
    }

    fn hipMemcpyDtoD | cuMemcpyDtoD_v2, hipMemcpyDtoDAsync | cuMemcpyDtoDAsync_v2 (
        session, order, to: usize, from: usize, bytes: usize
    ) {
        session.copy((to, from, bytes), Direction::ON_DEVICE, order)
    }

    fn hipMemcpyPeer | cudaMemcpyPeer, hipMemcpyPeerAsync | cudaMemcpyPeerAsync (
        session, order, to: usize, to_device: i32, from: usize, from_device: i32, bytes: usize
    ) {
        session.ordinal(to_device).and(session.ordinal(from_device))?;
        session.copy((to, from, bytes), Direction::ON_DEVICE, order)
    }

    fn cuMemcpyPeer, cuMemcpyPeerAsync (
        session, order, to: usize, to_context: Handle, from: usize, from_context: Handle, bytes: usize
    ) {
        session.context_device(to_context).and(session.context_device(from_context))?;
        session.copy((to, from, bytes), Direction::ON_DEVICE, order)
    }

    fn hipMemcpy2D | cudaMemcpy2D, hipMemcpy2DAsync | cudaMemcpy2DAsync (
        session, order, to: usize, to_pitch: usize, from: usize, from_pitch: usize, width: usize,
        height: usize, direction: Direction
    ) {
        let (to, from) = (Layout::rows(to, to_pitch), Layout::rows(from, from_pitch));
        session.copy_box((to, from, Extent::rows(width, height)), direction, order)
    }

    fn cuMemcpy2D_v2 | cuMemcpy2DUnaligned_v2, cuMemcpy2DAsync_v2 (session, order, copy: In<Copy2d>) {
        copy.get()?.run(session, order)
    }

    fn hipMemcpy3D | cudaMemcpy3D, hipMemcpy3DAsync | cudaMemcpy3DAsync (
        session, order, copy: In<Copy3d>
    ) {
        copy.get()?.run(session, order)
    }

    fn hipMemcpyToSymbol | cudaMemcpyToSymbol, hipMemcpyToSymbolAsync | cudaMemcpyToSymbolAsync (
        session, order, symbol: usize, from: usize, bytes: usize, offset: usize, direction: Direction
    ) {
        let to = within(session, symbol, offset, bytes)?;
        direction.check_for_symbol(Direction::TO_DEVICE)?;
        session.copy((to, from, bytes), direction, order)
    }

    fn hipMemcpyFromSymbol | cudaMemcpyFromSymbol,
        hipMemcpyFromSymbolAsync | cudaMemcpyFromSymbolAsync (
        session, order, to: usize, symbol: usize, bytes: usize, offset: usize, direction: Direction
    ) {
        let from = within(session, symbol, offset, bytes)?;
        direction.check_for_symbol(Direction::TO_HOST)?;
        session.copy((to, from, bytes), direction, order)
    }

    fn hipMemset | cudaMemset | hipMemsetD8 | cuMemsetD8_v2,
        hipMemsetAsync | cudaMemsetAsync | hipMemsetD8Async | cuMemsetD8Async (
        session, order, to: usize, value: i32, bytes: usize
    ) {
        session.fill(to, &[value as u8], bytes, order)
    }

    fn hipMemsetD16 | cuMemsetD16_v2, hipMemsetD16Async | cuMemsetD16Async (
        session, order, to: usize, value: u16, count: usize
    ) {
        session.fill(to, &value.to_ne_bytes(), count, order)
    }

    fn hipMemsetD32 | cuMemsetD32_v2, hipMemsetD32Async | cuMemsetD32Async (
        session, order, to: usize, value: u32, count: usize
    ) {
        session.fill(to, &value.to_ne_bytes(), count, order)
    }

    fn hipMemset2D | cudaMemset2D, hipMemset2DAsync | cudaMemset2DAsync (
        session, order, to: usize, pitch: usize, value: i32, width: usize, height: usize
    ) {
        session.fill_box(Layout::rows(to, pitch), &[value as u8], Extent::rows(width, height), order)
    }

    fn hipMemset3D | cudaMemset3D, hipMemset3DAsync | cudaMemset3DAsync (
        session, order, to: PitchedPointer, value: i32, extent: Extent
    ) {
        session.fill_box(to.layout([0; 3]), &[value as u8], extent, order)
    }
}

export! {
    fn hipMemcpyWithStream (
        session, to: usize, from: usize, bytes: usize, direction: Direction, stream: Handle
    ) {
        session.copy((to, from, bytes), direction, InStream(stream))?;
        session.synchronize_stream(stream)
    }

    fn hipGetSymbolAddress | cudaGetSymbolAddress (session, address: Out<usize>, symbol: usize) {
        address.set(session.symbol(symbol)?.start)
    }

    fn hipGetSymbolSize | cudaGetSymbolSize (session, bytes: Out<usize>, symbol: usize) {
        bytes.set(session.symbol(symbol)?.len)
    }
}
