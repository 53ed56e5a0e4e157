//! The driver's contexts, and HIP's copies of those calls.

use super::{pointers::Out, require};
use crate::runtime::{Handle, Result, Session};

fn create(session: &mut Session, context: &Out<Handle>, device: i32) -> Result {
    let device = session.ordinal(device)?;
    context.set_new(|| session.create_context(device))
}

export! {
    fn hipCtxCreate | cuCtxCreate_v2 (session, context: Out<Handle>, _flags: u32, device: i32) {
        create(session, &context, device)
    }

    fn cuCtxCreate_v4 (session, context: Out<Handle>, _options: usize, _flags: u32, device: i32) {
        create(session, &context, device)
    }

    fn hipCtxDestroy | cuCtxDestroy_v2 (session, context: Handle) {
        session.destroy_context(context)
    }

    fn hipCtxGetCurrent | cuCtxGetCurrent (session, context: Out<Handle>) {
        context.set(session.current_context())
    }

    fn hipCtxSetCurrent | cuCtxSetCurrent (session, context: Handle) {
        session.set_context(context)
    }

    fn hipCtxPushCurrent | cuCtxPushCurrent_v2 (session, context: Handle) {
        session.push_context(context)
    }

    fn hipCtxPopCurrent | cuCtxPopCurrent_v2 (session, context: Out<Handle>) {
        context.set_if_wanted(session.pop_context()?)
    }

    fn hipCtxGetDevice | cuCtxGetDevice (session, device: Out<i32>) {
        device.set(session.bound_device()? as i32)
    }

    fn hipDevicePrimaryCtxRetain | cuDevicePrimaryCtxRetain (
        session, context: Out<Handle>, device: i32
    ) {
        let device = session.ordinal(device)?;
        context.set(session.retain_primary_context(device)?)
    }

    // The primary context lasts until the process ends, as it does once a runtime has used it.
    fn hipDevicePrimaryCtxRelease | cuDevicePrimaryCtxRelease_v2 (session, device: i32) {
        session.ordinal(device).map(drop)
    }

    fn hipDevicePrimaryCtxReset | cuDevicePrimaryCtxReset_v2 (session, device: i32) {
        session.ordinal(device).map(|device| session.reset_device(device))
    }

    fn hipDevicePrimaryCtxGetState | cuDevicePrimaryCtxGetState (
        session, device: i32, flags: Out<u32>, is_active: Out<i32>
    ) {
        let device = session.ordinal(device)?;
        let device = session.device(device)?;
        flags.set(device.flags).and(is_active.set(device.is_active.into()))
    }

    fn cuCtxEnablePeerAccess (session, peer: Handle, flags: u32) {
        require(flags == 0)?;
        let peer = session.context_device(peer)?;
        session.set_peer_access(peer, true)
    }

    fn cuCtxDisablePeerAccess (session, peer: Handle) {
        let peer = session.context_device(peer)?;
        session.set_peer_access(peer, false)
    }
}
