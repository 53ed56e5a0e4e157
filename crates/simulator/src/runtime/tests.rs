//! The core's rules, with copies and memsets as the work. Kernels are tested with the compiler.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use super::{Order::*, address_space::DeviceView, session::State, *};
use crate::kernel::{GlobalMemory, Location};

const NON_BLOCKING: u32 = 1;

/// A session on two GPUs of its own. It holds their lock, so nothing runs in the background.
fn session() -> Session {
    let state = State::new(Model::of("sm_90", false).unwrap(), &[0, 1]);
    Session::open(Box::leak(Box::new(Mutex::new(state))), Api::CudaRuntime)
}

impl Session {
    fn bytes_at(&self, address: usize, len: usize) -> Vec<u8> {
        let (buffer, _) = self.memory.resolve(address, len).unwrap();
        // SAFETY: the buffer has that many bytes.
        unsafe { std::slice::from_raw_parts(buffer.as_ptr(), len) }.to_vec()
    }

    /// A new byte on the device, which `stream` is yet to set to 1.
    fn pending_byte(&mut self, stream: Handle) -> usize {
        let address = self.allocate(Kind::Device, 1).unwrap();
        self.fill(address, &[1], 1, InStream(stream)).unwrap();
        address
    }

    fn is_set(&self, address: usize) -> bool {
        self.bytes_at(address, 1) == [1]
    }
}

#[test]
fn the_default_stream_and_blocking_streams_wait_for_each_other() {
    let mut gpu = session();
    let [blocking, other, apart] = [0, 0, NON_BLOCKING].map(|f| gpu.create_stream(f, 0).unwrap());
    let bytes = [blocking, apart, 0, other, blocking].map(|stream| gpu.pending_byte(stream));
    gpu.synchronize_stream(other).unwrap();
    assert_eq!(bytes.map(|byte| gpu.is_set(byte)), [true, false, true, true, false]);
    gpu.synchronize_stream(0).unwrap();
    assert_eq!(bytes.map(|byte| gpu.is_set(byte)), [true, false, true, true, true]);
}

#[test]
fn a_stream_misses_another_streams_result_unless_it_waits_for_an_event() {
    for (waits, expected) in [(false, 0x7B), (true, 1)] {
        let mut gpu = session();
        let [first, second] = [0; 2].map(|flags| gpu.create_stream(flags, 0).unwrap());
        let (source, target) = (gpu.pending_byte(first), gpu.allocate(Kind::Pinned, 1).unwrap());
        let event = gpu.create_event(0).unwrap();
        gpu.record_event(event, first).unwrap();
        if waits {
            gpu.wait_for_event(second, event).unwrap();
        }
        gpu.copy((target, source, 1), Direction::TO_HOST, InStream(second)).unwrap();
        gpu.synchronize_device(0).unwrap();
        assert_eq!(gpu.bytes_at(target, 1), [expected]);
    }
}

#[test]
fn the_host_waits_for_the_copies_that_it_would_wait_for_on_a_gpu() {
    const LARGE: usize = 1 << 17;
    let mut gpu = session();
    let mut pageable = vec![0_u8; LARGE];
    let pageable = pageable.as_mut_ptr() as usize;
    let [device, pinned] = [Kind::Device, Kind::Pinned].map(|k| gpu.allocate(k, LARGE).unwrap());
    for (index, (copy, order, waits)) in [
        ((device, pageable, 1), Synchronous, true),
        ((pinned, device, 1), Synchronous, true),
        ((device, device + 1, 1), Synchronous, false),
        ((device, pinned, LARGE), InStream(0), false),
        ((pinned, device, LARGE), InStream(0), false),
        ((device, pageable, 1), InStream(0), false),
        ((device, pageable, LARGE), InStream(0), true),
        ((pageable, device, 1), InStream(0), true),
        ((pinned, pinned + 1, 1), InStream(0), true),
    ]
    .into_iter()
    .enumerate()
    {
        let earlier = gpu.pending_byte(0);
        gpu.copy(copy, Direction::DEFAULT, order).unwrap();
        assert_eq!(gpu.is_set(earlier), waits, "case {index}");
    }
}

#[test]
fn an_upload_from_pageable_memory_takes_the_bytes_as_they_were_at_the_call() {
    let mut gpu = session();
    let (device, mut host) = (gpu.allocate(Kind::Device, 2).unwrap(), vec![4_u8, 5]);
    gpu.copy((device, host.as_ptr() as usize, 2), Direction::TO_DEVICE, InStream(0)).unwrap();
    host.fill(0);
    gpu.synchronize_stream(0).unwrap();
    assert_eq!(gpu.bytes_at(device, 2), [4, 5]);
}

#[test]
fn a_box_is_copied_between_two_pitches_and_must_fit_both() {
    let mut gpu = session();
    let (device, host) = (gpu.allocate(Kind::Device, 10).unwrap(), Vec::from_iter(0..24_u8));
    let to = Layout { address: device, pitch: 2, rows_per_slice: 3 };
    let from = Layout { address: host.as_ptr() as usize, pitch: 4, rows_per_slice: 2 };
    let mut copy = |width, height, depth| {
        gpu.copy_box((to, from, Extent { width, height, depth }), Direction::TO_DEVICE, Synchronous)
    };
    assert_eq!(copy(3, 2, 2), Err(Error::InvalidPitch));
    assert_eq!(copy(2, 2, 3), Err(Error::InvalidValue));
    assert_eq!(copy(2, 2, usize::MAX), Err(Error::InvalidValue));
    assert_eq!(copy(2, 2, 2), Ok(()));
    assert_eq!(gpu.bytes_at(device, 10), [0, 1, 4, 5, 0x7B, 0x7B, 8, 9, 12, 13]);
}

#[test]
fn a_query_is_first_not_ready_and_a_full_stream_runs_its_oldest_work() {
    let mut gpu = session();
    let byte = gpu.pending_byte(0);
    assert_eq!((gpu.query_stream(0), gpu.is_set(byte)), (Err(Error::NotReady), false));
    assert_eq!((gpu.query_stream(0), gpu.is_set(byte)), (Ok(()), true));

    let bytes: Vec<_> = (0..1025).map(|_| gpu.pending_byte(0)).collect();
    assert!(gpu.is_set(bytes[0]) && !gpu.is_set(bytes[1]));
}

#[test]
fn a_kernel_is_told_why_it_cannot_reach_an_address() {
    let mut gpu = session();
    let [freed, own] = [100; 2].map(|len| gpu.allocate(Kind::Device, len).unwrap());
    gpu.free(freed, &[Kind::Device]).unwrap();
    gpu.set_device(1).unwrap();
    let peers = gpu.allocate(Kind::Device, 100).unwrap();
    gpu.set_device(0).unwrap();
    let locate =
        |gpu: &mut Session, at| DeviceView { space: &mut gpu.memory, device: 0 }.locate(at);
    assert!(matches!(locate(&mut gpu, own + 99), Location::Accessible(it) if it.start == own));
    for outside in [own - 1, own + 100] {
        assert!(matches!(locate(&mut gpu, outside), Location::Outside(it) if it.start == own));
    }
    assert!(matches!(locate(&mut gpu, freed + 99), Location::Freed(it) if it.start == freed));
    assert_eq!(locate(&mut gpu, &raw const own as usize), Location::Host);
    assert_eq!(locate(&mut gpu, peers), Location::OtherDevice(1));
    gpu.set_peer_access(1, true).unwrap();
    assert!(matches!(locate(&mut gpu, peers), Location::Accessible(it) if it.start == peers));
}

#[test]
fn each_device_runs_out_of_its_own_memory() {
    let mut gpu = session();
    // Only the count is raised, so that the test needs no memory.
    gpu.memory.devices[0].used = Model::MEMORY_BYTES - 100;
    let last = gpu.allocate(Kind::Device, 100).unwrap();
    assert_eq!(gpu.allocate(Kind::Device, 1), Err(Error::OutOfMemory));
    gpu.free_in_stream(last, 0).unwrap();
    assert!(gpu.allocate_in_stream(100, 0).is_ok_and(|again| again != last));
    gpu.set_device(1).unwrap();
    assert_eq!(gpu.free_bytes(), Ok(Model::MEMORY_BYTES));
}

#[test]
fn memory_that_is_mapped_twice_shows_at_both_addresses() {
    let mut gpu = session();
    let start = gpu.reserve_addresses(2 * GRANULARITY).unwrap();
    let memory = gpu.create_physical(1, GRANULARITY).unwrap();
    for offset in [0, GRANULARITY] {
        gpu.map(start + offset, GRANULARITY, memory).unwrap();
    }
    gpu.release_physical(memory).unwrap();
    assert_eq!(gpu.fill(start, &[1], 1, Synchronous), Err(Error::InvalidValue));
    gpu.set_access(start, 2 * GRANULARITY, 0, true).unwrap();
    gpu.fill(start + GRANULARITY - 1, &[1], 2, Synchronous).unwrap();
    gpu.synchronize_device(0).unwrap();
    assert_eq!(gpu.bytes_at(start, 2), [1, 0x7B]);
    assert_eq!(gpu.free_addresses(start, 2 * GRANULARITY), Err(Error::InvalidValue));
    gpu.unmap(start, 2 * GRANULARITY).unwrap();
    assert_eq!(gpu.free_addresses(start, 2 * GRANULARITY), Ok(()));
}

/// One side of a meeting of two, which fails once both have come.
struct Meeting {
    arrived: Arc<[AtomicBool; 2]>,
    side: usize,
}

impl Collective for Meeting {
    fn poll(&mut self) -> Progress {
        self.arrived[self.side].store(true, Ordering::Relaxed);
        if self.is_awaited() { Progress::Failed(Error::LaunchFailure) } else { Progress::Blocked }
    }

    fn is_awaited(&self) -> bool {
        self.arrived[1 - self.side].load(Ordering::Relaxed)
    }
}

#[test]
fn waiting_for_a_collective_runs_its_other_side_and_a_failure_sticks() {
    let (mut gpu, arrived) = (session(), Arc::default());
    for side in [0, 1] {
        let (stream, arrived) = (gpu.default_stream(side), Arc::clone(&arrived));
        gpu.enqueue_collective(&[stream], Box::new(Meeting { arrived, side })).unwrap();
    }
    let dropped = gpu.pending_byte(0);
    assert_eq!(gpu.synchronize_stream(0), Err(Error::LaunchFailure));
    assert_eq!(gpu.status(1), Err(Error::LaunchFailure));
    assert_eq!(gpu.allocate(Kind::Device, 1), Err(Error::LaunchFailure));
    assert!(!gpu.is_set(dropped));
}
