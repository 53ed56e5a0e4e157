//! Counting, choosing and configuring devices.

use std::ffi::c_char;

use super::{
    pointers::{In, Out},
    report, require,
};
use crate::runtime::{self, Api, Error, Model, Result, Session};

fn pci_address(session: &Session, device: usize) -> Result<String> {
    let address = format!("0000:{:02x}:00.0", session.bus_id(device)?);
    Ok(if session.api == Api::Hip { address } else { address.to_uppercase() })
}

/// Like the bus id, it names the physical GPU.
pub(super) fn uuid(session: &Session, device: usize) -> Result<[u8; 16]> {
    let mut uuid = *b"simulated-gpu-00";
    uuid[14..].copy_from_slice(format!("{:02x}", session.bus_id(device)?).as_bytes());
    Ok(uuid)
}

export_plain! {
    fn hipInit | cuInit (api, flags: u32) -> i32 {
        report(api, require(flags == 0).and_then(|()| runtime::with(api.vendor(), |_| Ok(()))))
    }

    fn hipGetDeviceCount | cudaGetDeviceCount | cuDeviceGetCount (api, count: Out<i32>) -> i32 {
        let found = runtime::call(api, |session| Ok(session.device_count() as i32));
        report(api, count.set(found.unwrap_or(0)).and(found.map(drop)))
    }
}

export! {
    fn hipSetDevice | cudaSetDevice (session, device: i32) {
        let device = session.ordinal(device)?;
        session.set_device(device)
    }

    fn hipGetDevice | cudaGetDevice (session, device: Out<i32>) {
        device.set(session.current_device() as i32)
    }

    fn hipDeviceGet | cuDeviceGet (session, device: Out<i32>, ordinal: i32) {
        device.set(session.ordinal(ordinal)? as i32)
    }

    fn hipDeviceGetName | cuDeviceGetName (session, name: Out<c_char>, capacity: i32, device: i32) {
        session.ordinal(device)?;
        name.set_text(&session.model.name(), capacity)
    }

    fn hipDeviceTotalMem | cuDeviceTotalMem_v2 (session, bytes: Out<usize>, device: i32) {
        session.ordinal(device)?;
        bytes.set(Model::MEMORY_BYTES)
    }

    fn hipDeviceComputeCapability | cuDeviceComputeCapability (
        session, major: Out<u32>, minor: Out<u32>, device: i32
    ) {
        session.ordinal(device)?;
        major.set(session.model.capability.0).and(minor.set(session.model.capability.1))
    }

    fn hipDeviceGetUuid | cuDeviceGetUuid | cuDeviceGetUuid_v2 (
        session, out: Out<[u8; 16]>, device: i32
    ) {
        out.set(uuid(session, session.ordinal(device)?)?)
    }

    fn hipDeviceGetPCIBusId | cudaDeviceGetPCIBusId | cuDeviceGetPCIBusId (
        session, address: Out<c_char>, capacity: i32, device: i32
    ) {
        address.set_text(&pci_address(session, session.ordinal(device)?)?, capacity)
    }

    fn hipDeviceGetByPCIBusId | cudaDeviceGetByPCIBusId | cuDeviceGetByPCIBusId (
        session, device: Out<i32>, address: In<c_char>
    ) {
        // The domain in front may have four digits or eight, or be left out.
        let wanted = address.text()?.to_string_lossy().to_lowercase();
        let is_wanted = |bus| wanted.ends_with(&format!("{bus:02x}:00.0"));
        let found = (0..session.device_count()).find(|&d| session.bus_id(d).is_ok_and(is_wanted));
        device.set(found.ok_or(Error::InvalidDevice)? as i32)
    }

    fn hipDeviceSynchronize | cudaDeviceSynchronize | cuCtxSynchronize (session) {
        let device = session.bound_device()?;
        session.synchronize_device(device)
    }

    fn hipDeviceReset | cudaDeviceReset (session) {
        let device = session.current_device();
        session.reset_device(device);
        Ok(())
    }

    fn hipSetDeviceFlags | cudaSetDeviceFlags (session, flags: u32) {
        // The lowest three bits hold one of the scheduling flags, or none.
        require(flags <= 0xFF && (flags & 7).count_ones() <= 1)?;
        let device = session.bound_device()?;
        session.device(device).map(|device| device.flags = flags)
    }

    fn hipGetDeviceFlags | cudaGetDeviceFlags | cuCtxGetFlags (session, flags: Out<u32>) {
        const MAP_HOST: u32 = 8;
        let (device, implied) = (session.bound_device()?, session.api == Api::CudaRuntime);
        flags.set(session.device(device)?.flags | if implied { MAP_HOST } else { 0 })
    }

    fn hipDeviceGetLimit | cudaDeviceGetLimit | cuCtxGetLimit (
        session, value: Out<usize>, limit: u32
    ) {
        value.set(session.limit(limit as usize)?)
    }

    fn hipDeviceSetLimit | cudaDeviceSetLimit | cuCtxSetLimit (session, limit: u32, value: usize) {
        session.set_limit(limit as usize, value)
    }

    // The simulator has no caches and no profiler, so these have nothing to change.
    fn hipDeviceSetCacheConfig | cudaDeviceSetCacheConfig | cuCtxSetCacheConfig
        | hipDeviceSetSharedMemConfig | cudaDeviceSetSharedMemConfig (session, preference: u32)
    {
        session.usable_device().and(require(preference <= 3))
    }

    fn cudaCtxResetPersistingL2Cache | cudaProfilerStart | cudaProfilerStop | cuProfilerStart
        | cuProfilerStop (session)
    {
        session.usable_device().map(drop)
    }

    fn hipDeviceCanAccessPeer | cudaDeviceCanAccessPeer | cuDeviceCanAccessPeer (
        session, can_access: Out<i32>, device: i32, peer: i32
    ) {
        can_access.set((session.ordinal(device)? != session.ordinal(peer)?).into())
    }

    fn hipDeviceGetP2PAttribute | cudaDeviceGetP2PAttribute | cuDeviceGetP2PAttribute (
        session, value: Out<i32>, attribute: u32, device: i32, peer: i32
    ) {
        if session.ordinal(device)? == session.ordinal(peer)? {
            return Err(Error::InvalidDevice);
        }
        // They are the link's rank, and its support for access, atomics and arrays.
        let first = if session.api == Api::Hip { 0 } else { 1 };
        let answer = [0, 1, 1, 0].get(attribute.wrapping_sub(first) as usize);
        value.set(*answer.ok_or(Error::InvalidValue)?)
    }

    fn hipDeviceEnablePeerAccess | cudaDeviceEnablePeerAccess (session, peer: i32, flags: u32) {
        require(flags == 0)?;
        let peer = session.ordinal(peer)?;
        session.set_peer_access(peer, true)
    }

    fn hipDeviceDisablePeerAccess | cudaDeviceDisablePeerAccess (session, peer: i32) {
        let peer = session.ordinal(peer)?;
        session.set_peer_access(peer, false)
    }
}
