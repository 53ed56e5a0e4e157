//! The simulated GPU's figures: an H100's or an MI300A's, but with little memory.

use super::Vendor;

pub(crate) struct Model {
    pub(crate) vendor: Vendor,
    /// The architecture with its features, such as `gfx942:sramecc+:xnack-` or `sm_90`.
    pub(crate) arch: String,
    /// The compute capability: major and minor version.
    pub(crate) capability: (u32, u32),
    pub(crate) warp_size: u32,
    pub(crate) multiprocessors: u32,
    pub(crate) blocks_per_multiprocessor: u32,
    pub(crate) max_block: [u32; 3],
    pub(crate) max_grid: [u32; 3],
    pub(crate) shared_bytes_per_block: u32,
    /// What a kernel may ask for with `cudaFuncSetAttribute`.
    pub(crate) opt_in_shared_bytes_per_block: u32,
    /// What the driver takes for itself from each block.
    pub(crate) reserved_shared_bytes_per_block: u32,
    pub(crate) shared_bytes_per_multiprocessor: u32,
    pub(crate) constant_bytes: u32,
    pub(crate) l2_cache_bytes: u32,
    /// The part of the L2 cache that a stream's access policy may use.
    pub(crate) persisting_l2_bytes: u32,
    pub(crate) clock_khz: u32,
    pub(crate) memory_clock_khz: u32,
    pub(crate) memory_bus_bits: u32,
    /// The alignment of a pitched allocation's rows.
    pub(crate) pitch_alignment: u32,
    /// The least and the greatest priority of a stream. A lower number is a greater priority.
    pub(crate) priorities: (i32, i32),
}

impl Model {
    /// Small enough for a laptop to fill, so that running out of memory can be practised.
    pub(crate) const MEMORY_BYTES: usize = 4 << 30;
    pub(crate) const THREADS_PER_BLOCK: u32 = 1024;
    pub(crate) const THREADS_PER_MULTIPROCESSOR: u32 = 2048;
    pub(crate) const REGISTERS: u32 = 65536;
    pub(crate) const MAX_PITCH: u32 = i32::MAX as u32;

    /// `xnack` is whether `HSA_XNACK` has turned that feature on.
    pub(super) fn of(arch: &str, xnack: bool) -> Option<Self> {
        match arch.strip_prefix("sm_") {
            Some(number) => Self::nvidia(number.parse().ok()?),
            None => Self::amd(arch, xnack),
        }
    }

    fn nvidia(number: u32) -> Option<Self> {
        (10..1000).contains(&number).then(|| Self {
            vendor: Vendor::Nvidia,
            arch: format!("sm_{number}"),
            capability: (number / 10, number % 10),
            warp_size: 32,
            multiprocessors: 132,
            blocks_per_multiprocessor: 32,
            max_block: [1024, 1024, 64],
            max_grid: [i32::MAX as u32, 65535, 65535],
            shared_bytes_per_block: 48 << 10,
            opt_in_shared_bytes_per_block: 227 << 10,
            reserved_shared_bytes_per_block: 1 << 10,
            shared_bytes_per_multiprocessor: 228 << 10,
            constant_bytes: 64 << 10,
            l2_cache_bytes: 50 << 20,
            persisting_l2_bytes: 32_000 << 10,
            clock_khz: 1_980_000,
            memory_clock_khz: 2_619_000,
            memory_bus_bits: 5120,
            pitch_alignment: 512,
            priorities: (0, -5),
        })
    }

    fn amd(arch: &str, xnack: bool) -> Option<Self> {
        // The name ends in two hexadecimal digits: the minor version and the stepping.
        let digits = arch.strip_prefix("gfx")?.split(':').next()?;
        let (major, rest) = digits.split_at_checked(digits.len().checked_sub(2)?)?;
        let (major, minor) = (major.parse().ok()?, u32::from_str_radix(rest, 16).ok()? / 16);
        let features = match (major, arch.contains(':'), xnack) {
            (9, false, false) => ":sramecc+:xnack-",
            (9, false, true) => ":sramecc+:xnack+",
            _ => "",
        };
        Some(Self {
            vendor: Vendor::Amd,
            arch: format!("{arch}{features}"),
            capability: (major, minor),
            warp_size: if major < 10 { 64 } else { 32 },
            multiprocessors: 228,
            blocks_per_multiprocessor: 32,
            max_block: [1024; 3],
            max_grid: [i32::MAX as u32, 65536, 65536],
            shared_bytes_per_block: 64 << 10,
            opt_in_shared_bytes_per_block: 64 << 10,
            reserved_shared_bytes_per_block: 0,
            shared_bytes_per_multiprocessor: 64 << 10,
            constant_bytes: i32::MAX as u32,
            l2_cache_bytes: 4 << 20,
            persisting_l2_bytes: 0,
            clock_khz: 2_100_000,
            memory_clock_khz: 1_300_000,
            memory_bus_bits: 8192,
            pitch_alignment: 256,
            priorities: (1, -1),
        })
    }

    pub(crate) fn name(&self) -> String {
        let vendor = if self.vendor == Vendor::Amd { "AMD" } else { "NVIDIA" };
        format!("Simulated {vendor} GPU ({})", self.arch.split(':').next().unwrap_or_default())
    }

    /// How many blocks fit on a multiprocessor. A simulated kernel has no registers to run out of.
    pub(super) fn resident_blocks(&self, threads: u32, shared_bytes: usize) -> u32 {
        let by_threads =
            Self::THREADS_PER_MULTIPROCESSOR / threads.next_multiple_of(self.warp_size);
        let shared_bytes = shared_bytes + self.reserved_shared_bytes_per_block as usize;
        let by_shared = self.shared_bytes_per_multiprocessor as usize / shared_bytes.max(1);
        by_threads.min(by_shared as u32).min(self.blocks_per_multiprocessor)
    }
}
