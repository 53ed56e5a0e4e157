//! Reads clang's offload bundle, which holds a code object for each architecture.

use std::ops::Range;

use super::{Error, Result, arch_compatibility::runs_on, explain};

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
/// What the ids of the simulator's entries start with. The architecture follows.
const PREFIX: &str = "simulator-";
/// The vendors' formats: NVIDIA's fat binary, a compressed bundle, a bare code object, and PTX.
const VENDOR_MAGICS: [&[u8]; 5] = [b"\x50\xED\x55\xBA", b"CCOB", b"\x7FELF", b"//", b".version"];

pub(crate) struct FatBinary<'a> {
    /// Each architecture with its code object.
    entries: Vec<(&'a str, &'a [u8])>,
}

impl<'a> FatBinary<'a> {
    pub(crate) fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        Self::parse(&|range| bytes.get(range))
    }

    /// # Safety
    /// A whole image must be at `address`. The vendors' calls give no length.
    pub(crate) unsafe fn at(address: usize) -> Result<Self> {
        if address == 0 {
            return Err(Error::InvalidValue);
        }
        Self::parse(&|range| {
            let start = address.checked_add(range.start)? as *const u8;
            // SAFETY: only the magic and what the image's header names are read.
            Some(unsafe { std::slice::from_raw_parts(start, range.len()) })
        })
    }

    fn parse(read: &dyn Fn(Range<usize>) -> Option<&'a [u8]>) -> Result<Self> {
        // This reads byte by byte, so as not to pass the end of something shorter.
        let starts_with =
            |magic: &[u8]| (0..magic.len()).all(|i| read(i..i + 1) == Some(&magic[i..=i]));
        let entries = if starts_with(MAGIC) {
            Self::read_entries(read).ok_or(Error::InvalidImage)?
        } else if VENDOR_MAGICS.into_iter().any(starts_with) {
            Vec::new()
        } else {
            return Err(Error::InvalidImage);
        };
        if entries.is_empty() {
            explain(
                "this code was compiled for a real GPU, and the simulator cannot run it; \
                 compile it again with the simulator's hipcc or nvcc",
            );
            return Err(Error::NoBinaryForGpu);
        }
        Ok(Self { entries })
    }

    /// After the magic comes a count, and for each entry its offset, its size and its id.
    fn read_entries(
        read: &dyn Fn(Range<usize>) -> Option<&'a [u8]>,
    ) -> Option<Vec<(&'a str, &'a [u8])>> {
        let bytes = |start: usize, len: usize| read(start..start.checked_add(len)?);
        let number = |start| Some(u64::from_le_bytes(bytes(start, 8)?.try_into().ok()?) as usize);
        let (mut entries, mut position) = (Vec::new(), MAGIC.len() + 8);
        for _ in 0..number(MAGIC.len())? {
            let id = bytes(position + 24, number(position + 16)?)?;
            if let Some(arch) = str::from_utf8(id).ok()?.strip_prefix(PREFIX) {
                entries.push((arch, bytes(number(position)?, number(position + 8)?)?));
            }
            position += 24 + id.len();
        }
        Some(entries)
    }

    /// The code that a GPU of this architecture runs: machine code before PTX, and then the newest.
    pub(super) fn code_for(&self, gpu: &str) -> Option<(&'a str, &'a [u8])> {
        let usable = self.entries.iter().filter(|(arch, _)| runs_on(arch, gpu));
        let is_exact = |arch: &str| !arch.starts_with("compute") && !arch.contains("generic");
        usable.max_by_key(|(arch, _)| (is_exact(arch), version(arch), arch.len())).copied()
    }
}

/// The number in an NVIDIA architecture's name, such as 90 for `sm_90a`. AMD's have 0.
pub(super) fn version(arch: &str) -> u32 {
    let digits = arch.split_once('_').map(|(_, rest)| rest.trim_end_matches(['a', 'f']));
    digits.and_then(|digits| digits.parse().ok()).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// A bundle in which each entry's code is its own id.
    fn bundle(ids: &[&str]) -> Vec<u8> {
        let mut bytes = [MAGIC, &ids.len().to_le_bytes()].concat();
        for id in ids {
            let header = [bytes.len() + 24, id.len(), id.len()];
            bytes.extend(header.into_iter().flat_map(usize::to_le_bytes).chain(id.bytes()));
        }
        bytes
    }

    #[test]
    fn a_gpu_gets_the_newest_machine_code_that_it_can_run_or_else_ptx() {
        let ids = ["host", "simulator-sm_86", "simulator-compute_86", "simulator-sm_80"];
        let bytes = bundle(&ids);
        let binary = FatBinary::from_bytes(&bytes).unwrap();
        for (gpu, id) in [("sm_80", ids[3]), ("sm_89", ids[1]), ("sm_90", ids[2])] {
            assert_eq!(binary.code_for(gpu).unwrap().1, id.as_bytes(), "{gpu}");
        }
        assert_eq!(binary.code_for("sm_75"), None);
    }

    #[test]
    fn code_for_a_real_gpu_is_told_from_what_is_no_code() {
        let error = |bytes: &[u8]| FatBinary::from_bytes(bytes).err();
        let real_bundle = bundle(&["hipv4-amdgcn-amd-amdhsa--gfx942"]);
        assert_eq!(error(&real_bundle), Some(Error::NoBinaryForGpu));
        assert_eq!(error(b"\x50\xED\x55\xBA\x01\x00"), Some(Error::NoBinaryForGpu));
        assert_eq!(error(b"hello"), Some(Error::InvalidImage));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn a_bundle_that_is_cut_short_or_points_past_its_end_is_refused(
            len in 0..71_usize,
            field in 0..4_usize,
            number in prop_oneof![72..200_u64, u64::MAX - 99..=u64::MAX],
        ) {
            let mut bytes = bundle(&["simulator-sm_90"]);
            prop_assert_eq!(FatBinary::from_bytes(&bytes[..len]).err(), Some(Error::InvalidImage));
            bytes[MAGIC.len() + 8 * field..][..8].copy_from_slice(&number.to_le_bytes());
            prop_assert_eq!(FatBinary::from_bytes(&bytes).err(), Some(Error::InvalidImage));
        }
    }
}
