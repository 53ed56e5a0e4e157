//! A device's attributes, which are its properties one at a time.

use super::{pointers::Out, properties::ACCESS_POLICY_WINDOW};
use crate::runtime::{
    Error, Model, Result,
    Vendor::{Amd, Nvidia},
};

/// The numbers are those of `cudaDeviceAttr`, which the driver shares, and `hipDeviceAttribute_t`.
fn value_of(attribute: u32, model: &Model, bus: u32) -> Result<u32> {
    Ok(match (model.vendor, attribute) {
        (Nvidia, 1) | (Amd, 56) => Model::THREADS_PER_BLOCK,
        (Nvidia, 2) | (Amd, 26) => model.max_block[0],
        (Nvidia, 3) | (Amd, 27) => model.max_block[1],
        (Nvidia, 4) | (Amd, 28) => model.max_block[2],
        (Nvidia, 5) | (Amd, 29) => model.max_grid[0],
        (Nvidia, 6) | (Amd, 30) => model.max_grid[1],
        (Nvidia, 7) | (Amd, 31) => model.max_grid[2],
        (Nvidia, 8) | (Amd, 74) => model.shared_bytes_per_block,
        (Nvidia, 9) | (Amd, 83) => model.constant_bytes,
        (Nvidia, 10) | (Amd, 87) => model.warp_size,
        (Nvidia, 11) | (Amd, 58) => Model::MAX_PITCH,
        (Nvidia, 12) | (Amd, 71) => Model::REGISTERS,
        (Nvidia, 13) | (Amd, 5) => model.clock_khz,
        (Nvidia, 14) | (Amd, 81) => model.pitch_alignment,
        (Nvidia, 15) | (Amd, 12) => 1, // GpuOverlap
        (Nvidia, 16) | (Amd, 63) => model.multiprocessors,
        (Nvidia, 19) | (Amd, 3) => 1, // CanMapHostMemory
        (Nvidia, 31) | (Amd, 8) => 1, // ConcurrentKernels
        (Nvidia, 33) | (Amd, 67) => bus,
        (Nvidia, 36) | (Amd, 60) => model.memory_clock_khz,
        (Nvidia, 37) | (Amd, 59) => model.memory_bus_bits,
        (Nvidia, 38) | (Amd, 19) => model.l2_cache_bytes,
        (Nvidia, 39) | (Amd, 57) => Model::THREADS_PER_MULTIPROCESSOR,
        (Nvidia, 40) | (Amd, 2) => 3,  // AsyncEngineCount
        (Nvidia, 41) | (Amd, 85) => 1, // UnifiedAddressing
        (Nvidia, 75) | (Amd, 23) => model.capability.0,
        (Nvidia, 76) | (Amd, 61) => model.capability.1,
        (Nvidia, 78) | (Amd, 78) => 1, // StreamPrioritiesSupported
        (Nvidia, 81) | (Amd, 10002) => model.shared_bytes_per_multiprocessor,
        (Nvidia, 82) | (Amd, 72) => Model::REGISTERS,
        (Nvidia, 83) | (Amd, 24) => 1, // ManagedMemory
        (Nvidia, 89) | (Amd, 9) => 1,  // ConcurrentManagedAccess
        (Nvidia, 91) | (Amd, 4) => 1,  // CanUseHostPointerForRegisteredMem
        (Nvidia, 95) | (Amd, 10) => 1, // CooperativeLaunch
        (Nvidia, 97) | (Amd, 75) => model.opt_in_shared_bytes_per_block,
        (Nvidia, 99) | (Amd, 90) => 1, // HostRegisterSupported
        (Nvidia, 102) => 1,            // VirtualMemoryManagementSupported
        (Nvidia, 106) | (Amd, 25) => model.blocks_per_multiprocessor,
        (Nvidia, 108) | (Amd, 70) => model.persisting_l2_bytes,
        (Nvidia, 109) | (Amd, 1) => ACCESS_POLICY_WINDOW,
        (Nvidia, 111) | (Amd, 73) => model.reserved_shared_bytes_per_block,
        (Nvidia, 115) | (Amd, 88) => 1, // MemoryPoolsSupported
        (Amd, 10000) => model.clock_khz,
        (Amd, 10015) => model.multiprocessors,
        // The rest are features that the simulator lacks, and their limits.
        (Nvidia, 1..=147) | (Amd, 0..=90 | 10000..=10017) => 0,
        _ => return Err(Error::InvalidValue),
    })
}

export! {
    fn hipDeviceGetAttribute | cudaDeviceGetAttribute | cuDeviceGetAttribute (
        session, value: Out<u32>, attribute: u32, device: i32
    ) {
        let bus = session.bus_id(session.ordinal(device)?)?;
        value.set(value_of(attribute, &session.model, bus)?)
    }
}
