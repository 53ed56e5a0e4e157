//! Copies and memsets in up to three dimensions, and the rules for when the host waits for them.

use super::{Api, Buffer, Error, Handle, Kind, Placement, Result, Session, progress::Work};

/// The driver stages an upload of up to this size from pageable memory, and returns at once.
const STAGED_BYTES: usize = 64 << 10;

/// The size of a box. Its width is in bytes.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Extent {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) depth: usize,
}

impl Extent {
    pub(crate) fn rows(width: usize, height: usize) -> Self {
        Self { width, height, depth: 1 }
    }

    fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0 || self.depth == 0
    }
}

/// Where a box lies in memory.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) address: usize,
    /// The bytes from one row to the next.
    pub(crate) pitch: usize,
    pub(crate) rows_per_slice: usize,
}

impl Layout {
    pub(crate) fn rows(address: usize, pitch: usize) -> Self {
        Self { address, pitch, rows_per_slice: 0 }
    }

    /// The bytes from the box's first to its last.
    fn span(self, extent: Extent) -> Result<usize> {
        if extent.width > self.pitch {
            return Err(Error::InvalidPitch);
        }
        if extent.depth > 1 && extent.height > self.rows_per_slice {
            return Err(Error::InvalidValue);
        }
        let last_row = self.rows_per_slice.saturating_mul(extent.depth - 1);
        let last_row = last_row.saturating_add(extent.height - 1);
        Ok(last_row.saturating_mul(self.pitch).saturating_add(extent.width))
    }

    fn row_offsets(self, extent: Extent) -> impl Iterator<Item = usize> {
        let slice = move |z| (0..extent.height).map(move |y| z * self.rows_per_slice + y);
        (0..extent.depth).flat_map(slice).map(move |row| row * self.pitch)
    }
}

/// A `cudaMemcpyKind` or `hipMemcpyKind`, as the program gave it.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Direction(u32);

impl Direction {
    pub(crate) const TO_DEVICE: Self = Self(1);
    pub(crate) const TO_HOST: Self = Self(2);
    pub(crate) const ON_DEVICE: Self = Self(3);
    /// The addresses tell the direction.
    pub(crate) const DEFAULT: Self = Self(4);

    /// Whether it says that the destination, and the source, are on a device.
    fn claims(self) -> Result<(bool, bool)> {
        match self.0 {
            0 | 4 => Ok((false, false)),
            kind @ 1..=3 => Ok((kind & 1 != 0, kind & 2 != 0)),
            _ => Err(Error::InvalidDirection),
        }
    }

    /// Checks a copy to or from a symbol, whose direction may be this one, `expected`.
    pub(crate) fn check_for_symbol(self, expected: Self) -> Result {
        let allowed = [expected, Self::ON_DEVICE, Self::DEFAULT].map(|allowed| allowed.0);
        if allowed.contains(&self.0) { Ok(()) } else { Err(Error::InvalidDirection) }
    }
}

/// Which form of a call was made: the plain one, or the one that ends in `Async`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Synchronous,
    InStream(Handle),
}

impl Order {
    fn stream(self) -> Handle {
        match self {
            Self::Synchronous => 0,
            Self::InStream(stream) => stream,
        }
    }
}

/// The device that holds this memory, if one does.
fn holder(placement: Option<Placement>) -> Option<usize> {
    placement.filter(|found| found.kind.is_on_device()).map(|found| found.device)
}

fn is_host(placement: Option<Placement>) -> bool {
    placement.is_none_or(|found| matches!(found.kind, Kind::Pinned | Kind::Registered))
}

impl Session {
    /// Sets whether the plain copies and memsets wait for this allocation even on the device.
    pub(crate) fn set_synchronous(&mut self, address: usize, is_synchronous: bool) -> Result {
        let start = self.placement(address).ok_or(Error::InvalidValue)?.start;
        if is_synchronous {
            self.memory.synchronous.insert(start);
        } else {
            self.memory.synchronous.remove(&start);
        }
        Ok(())
    }

    fn is_synchronous(&self, placement: Option<Placement>) -> bool {
        placement.is_some_and(|found| self.memory.synchronous.contains(&found.start))
    }

    fn locate_box(&self, layout: Layout, extent: Extent) -> Result<(Buffer, Option<Placement>)> {
        let (buffer, placement) = self.memory.resolve(layout.address, layout.span(extent)?)?;
        match placement {
            // The host's calls cannot reach what a kernel has allocated, or what has no access yet.
            Some(Placement { kind: Kind::Heap | Kind::Mapped(0), .. }) => Err(Error::InvalidValue),
            _ => Ok((buffer, placement)),
        }
    }

    pub(crate) fn copy(
        &mut self,
        (to, from, bytes): (usize, usize, usize),
        direction: Direction,
        order: Order,
    ) -> Result {
        let (to, from) = (Layout::rows(to, bytes), Layout::rows(from, bytes));
        self.copy_box((to, from, Extent::rows(bytes, 1)), direction, order)
    }

    pub(crate) fn copy_box(
        &mut self,
        (to, from, extent): (Layout, Layout, Extent),
        direction: Direction,
        order: Order,
    ) -> Result {
        let mut streams = vec![self.usable_stream(order.stream())?];
        let (claims_device_target, claims_device_source) = direction.claims()?;
        if extent.is_empty() {
            return Ok(());
        }
        let (target, target_place) = self.locate_box(to, extent)?;
        let (mut source, source_place) = self.locate_box(from, extent)?;
        // HIP goes by the addresses alone.
        let is_misdirected = (claims_device_target && target_place.is_none())
            || (claims_device_source && source_place.is_none());
        if is_misdirected && self.api != Api::Hip {
            return Err(Error::InvalidValue);
        }

        let host_waits = match (order, holder(target_place), holder(source_place)) {
            // Even the plain call does not wait for a copy between device addresses.
            (Order::Synchronous, Some(target_device), Some(source_device)) => {
                if target_device != source_device {
                    streams.extend([target_device, source_device].map(|d| self.default_stream(d)));
                }
                self.is_synchronous(target_place) || self.is_synchronous(source_place)
            }
            (Order::Synchronous, ..) => true,
            _ if target_place.is_none() || (is_host(target_place) && is_host(source_place)) => true,
            _ if source_place.is_some() => false,
            _ if source.len() > STAGED_BYTES => true,
            _ => {
                source = source.snapshot();
                false
            }
        };
        let copy = Work::action(move |_| {
            for (to, from) in to.row_offsets(extent).zip(from.row_offsets(extent)) {
                // SAFETY: each buffer spans its box. Pageable memory is valid, as the host waits.
                unsafe {
                    target.as_ptr().add(to).copy_from(source.as_ptr().add(from), extent.width)
                };
            }
        });
        let ticket = self.submit(&streams, copy)?;
        if host_waits { self.synchronize(streams[0].device, &[ticket]) } else { Ok(()) }
    }

    /// Fills `count` elements, each with the bytes of `element`.
    pub(crate) fn fill(&mut self, to: usize, element: &[u8], count: usize, order: Order) -> Result {
        let bytes = count.saturating_mul(element.len());
        self.fill_box(Layout::rows(to, bytes), element, Extent::rows(bytes, 1), order)
    }

    pub(crate) fn fill_box(
        &mut self,
        to: Layout,
        element: &[u8],
        extent: Extent,
        order: Order,
    ) -> Result {
        let stream = self.usable_stream(order.stream())?;
        if extent.is_empty() {
            return Ok(());
        }
        let (target, placement) = self.locate_box(to, extent).map_err(|_| Error::InvalidValue)?;
        if placement.is_none() || !to.address.is_multiple_of(element.len()) {
            return Err(Error::InvalidValue);
        }
        let pattern = element.repeat(extent.width.min(4096) / element.len());
        let fill = Work::action(move |_| {
            for offset in to.row_offsets(extent) {
                // SAFETY: the buffer spans the box, and no other work runs meanwhile.
                let row = unsafe {
                    std::slice::from_raw_parts_mut(target.as_ptr().add(offset), extent.width)
                };
                for chunk in row.chunks_mut(pattern.len()) {
                    chunk.copy_from_slice(&pattern[..chunk.len()]);
                }
            }
        });
        let ticket = self.submit(&[stream], fill)?;
        // The plain call waits only if the host could see the result.
        let host_waits = order == Order::Synchronous
            && (holder(placement).is_none() || self.is_synchronous(placement));
        if host_waits { self.synchronize(stream.device, &[ticket]) } else { Ok(()) }
    }
}
