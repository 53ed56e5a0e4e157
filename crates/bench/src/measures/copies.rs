//! Copies between the host and the device, each in one piece.

use bench_flags::Size;
use causes::Result;
use gpu::{Buffer, Pinned, Stream};

use crate::{
    array::device_buffer,
    pattern::{Pattern, poison},
    testbed::Testbed,
    timing::Work,
};

/// Pinning works on whole pages, so the host's values get pages of their own.
const PAGE_FLOATS: usize = 16 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Down,
    Up,
    /// From one device buffer to another, through the host.
    DownAndUp,
}

pub(super) struct Copies {
    direction: Direction,
    // Dropped in this order: the stream waits for its copies, then the memory is unpinned and freed.
    stream: Stream,
    _pinned: Option<Pinned>,
    _pages: Vec<f32>,
    on_host: *mut [f32],
    source: Buffer<f32>,
    target: Buffer<f32>,
    expected: Pattern,
}

impl Copies {
    pub(super) fn new(
        testbed: &Testbed<'_>,
        size: Size,
        direction: Direction,
        pinned: bool,
    ) -> Result<Self> {
        let (count, device) = (size.floats(), &testbed.device);
        let expected = Pattern::of(testbed.rank(), count);
        let values = expected.values(count);
        let mut pages = poison(count + 2 * PAGE_FLOATS);
        let start = pages.as_ptr().align_offset(PAGE_FLOATS * size_of::<f32>());
        if direction == Direction::Up {
            pages[start..][..count].copy_from_slice(&values);
        }
        let on_host = &raw mut pages[start..][..count];
        Ok(Self {
            direction,
            stream: device.stream()?,
            source: device_buffer(device, &values)?,
            target: device_buffer(device, &poison(count))?,
            // SAFETY: `pages` is never resized, and is dropped after this.
            _pinned: pinned.then(|| unsafe { device.pin(on_host) }).transpose()?,
            _pages: pages,
            on_host,
            expected,
        })
    }
}

impl Work for Copies {
    fn call(&mut self) -> Result {
        // Any staging must wait for the download before it uploads, so this waits too.
        if self.direction != Direction::Up {
            // SAFETY: the stream is waited for before either side is touched or freed.
            unsafe { self.stream.download(&self.source, 0, self.on_host) }?;
            self.stream.synchronize()?;
        }
        if self.direction != Direction::Down {
            // SAFETY: as for the download.
            unsafe { self.stream.upload(self.on_host, &mut self.target, 0) }?;
            self.stream.synchronize()?;
        }
        Ok(())
    }

    fn count_wrong(&mut self) -> Result<u64> {
        Ok(match self.direction {
            // SAFETY: it is part of `_pages`, and no copy is running.
            Direction::Down => self.expected.count_wrong(unsafe { &*self.on_host }),
            Direction::Up | Direction::DownAndUp => {
                self.expected.count_wrong(&self.target.copy_to_host()?)
            }
        })
    }
}
