//! Streams, events and callbacks.

use super::{
    pointers::{In, Out},
    properties::ACCESS_POLICY_WINDOW,
    require,
};
use crate::runtime::{self, Error, Handle};

type StreamCallback = extern "C" fn(stream: Handle, status: i32, data: usize);
type HostFunction = extern "C" fn(data: usize);

/// The start of `cudaAccessPolicyWindow`.
#[repr(C)]
struct AccessPolicyWindow {
    start: usize,
    len: usize,
    hit_ratio: f32,
}

export_plain! {
    // Our headers call this at start-up, in a program compiled for a per-thread default stream.
    fn hipUsePerThreadDefaultStream | cudaUsePerThreadDefaultStream (_) -> () {
        runtime::use_per_thread_default_stream();
    }
}

export! {
    fn hipStreamCreate | cudaStreamCreate (session, stream: Out<Handle>) {
        stream.set_new(|| session.create_stream(0, 0))
    }

    fn hipStreamCreateWithFlags | cudaStreamCreateWithFlags | cuStreamCreate (
        session, stream: Out<Handle>, flags: u32
    ) {
        stream.set_new(|| session.create_stream(flags, 0))
    }

    fn hipStreamCreateWithPriority | cudaStreamCreateWithPriority | cuStreamCreateWithPriority (
        session, stream: Out<Handle>, flags: u32, priority: i32
    ) {
        stream.set_new(|| session.create_stream(flags, priority))
    }

    fn hipStreamDestroy | cudaStreamDestroy | cuStreamDestroy_v2 (session, stream: Handle) {
        session.destroy_stream(stream)
    }

    fn hipDeviceGetStreamPriorityRange | cudaDeviceGetStreamPriorityRange
        | cuCtxGetStreamPriorityRange (session, least: Out<i32>, greatest: Out<i32>)
    {
        let range = session.model.priorities;
        least.set_if_wanted(range.0).and(greatest.set_if_wanted(range.1))
    }

    fn hipStreamGetFlags | cudaStreamGetFlags | cuStreamGetFlags (
        session, stream: Handle, flags: Out<u32>
    ) {
        flags.set((!session.describe_stream(stream)?.is_blocking).into())
    }

    fn hipStreamGetPriority | cudaStreamGetPriority | cuStreamGetPriority (
        session, stream: Handle, priority: Out<i32>
    ) {
        priority.set(session.describe_stream(stream)?.priority)
    }

    fn hipStreamGetDevice | cudaStreamGetDevice (session, stream: Handle, device: Out<i32>) {
        device.set(session.describe_stream(stream)?.device as i32)
    }

    // An access policy is a hint to the L2 cache, so it is only checked.
    fn cudaStreamSetAttribute (
        session, stream: Handle, attribute: u32, window: In<AccessPolicyWindow>
    ) {
        let (window, _) = (window.get()?, session.usable_stream(stream)?);
        require(attribute == 1 && window.len <= ACCESS_POLICY_WINDOW as usize)?;
        require((0.0..=1.0).contains(&window.hit_ratio))
    }

    fn hipStreamSynchronize | cudaStreamSynchronize | cuStreamSynchronize (session, stream: Handle) {
        session.synchronize_stream(stream)
    }

    fn hipStreamQuery | cudaStreamQuery | cuStreamQuery (session, stream: Handle) {
        session.query_stream(stream)
    }

    fn hipStreamWaitEvent | cudaStreamWaitEvent | cuStreamWaitEvent (
        session, stream: Handle, event: Handle, flags: u32
    ) {
        require(flags == 0)?;
        session.wait_for_event(stream, event)
    }

    fn hipStreamAddCallback | cudaStreamAddCallback | cuStreamAddCallback (
        session, stream: Handle, callback: Option<StreamCallback>, data: usize, flags: u32
    ) {
        let callback = callback.filter(|_| flags == 0).ok_or(Error::InvalidValue)?;
        session.enqueue_callback(stream, move |status| callback(stream, Error::code(status), data))
    }

    fn hipLaunchHostFunc | cudaLaunchHostFunc | cuLaunchHostFunc (
        session, stream: Handle, function: Option<HostFunction>, data: usize
    ) {
        let function = function.ok_or(Error::InvalidValue)?;
        // Unlike a stream's callback, it is not called after a fault.
        session.enqueue_callback(stream, move |status| {
            if status.is_ok() {
                function(data);
            }
        })
    }

    fn hipEventCreate | cudaEventCreate (session, event: Out<Handle>) {
        event.set_new(|| session.create_event(0))
    }

    fn hipEventCreateWithFlags | cudaEventCreateWithFlags | cuEventCreate (
        session, event: Out<Handle>, flags: u32
    ) {
        event.set_new(|| session.create_event(flags))
    }

    fn hipEventDestroy | cudaEventDestroy | cuEventDestroy_v2 (session, event: Handle) {
        session.destroy_event(event)
    }

    fn hipEventRecord | cudaEventRecord | cuEventRecord (session, event: Handle, stream: Handle) {
        session.record_event(event, stream)
    }

    fn hipEventSynchronize | cudaEventSynchronize | cuEventSynchronize (session, event: Handle) {
        session.synchronize_event(event)
    }

    fn hipEventQuery | cudaEventQuery | cuEventQuery (session, event: Handle) {
        session.query_event(event)
    }

    fn hipEventElapsedTime | cudaEventElapsedTime | cuEventElapsedTime | cuEventElapsedTime_v2 (
        session, milliseconds: Out<f32>, start: Handle, stop: Handle
    ) {
        milliseconds.set(session.elapsed_milliseconds(start, stop)?)
    }
}
