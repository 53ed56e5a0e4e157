//! Reads NVIDIA's fatbin container. The format is undocumented, so the tests compare the results
//! with `cuobjdump`.

use std::{
    collections::BTreeSet,
    io::{self, Read, Seek, SeekFrom},
};

use super::{
    GpuCode,
    arch::{Capability, Compatibility},
    bytes, corrupt, number,
};

const MAGIC: u64 = 0xBA55_ED50;
const HEADER_SIZE: u64 = 16;
const ENTRY_HEADER_SIZE: u64 = 48;
const KIND_PTX: u64 = 1;
const KIND_CUBIN: u64 = 2;
const FLAG_ONE_CHIP: u64 = 0x10_0000;
const FLAG_ONE_FAMILY: u64 = 0x20_0000;

/// Reads the fatbin at the current position into `code`, and returns the fatbin's length.
pub(super) fn read(from: &mut (impl Read + Seek), code: &mut BTreeSet<GpuCode>) -> io::Result<u64> {
    let start = from.stream_position()?;
    let (magic, _version) = (number::<4>(from)?, number::<2>(from)?);
    let header_size = number::<2>(from)?;
    if magic != MAGIC || header_size < HEADER_SIZE {
        return Err(corrupt("there is something other than a fatbin"));
    }
    let length = header_size.saturating_add(number::<8>(from)?);

    let mut at = header_size;
    while at < length {
        from.seek(SeekFrom::Start(start.saturating_add(at)))?;
        let (kind, _version) = (number::<2>(from)?, number::<2>(from)?);
        let (header_size, payload_size) = (number::<4>(from)?, number::<8>(from)?);
        bytes::<12>(from)?;
        let capability = Capability(number::<4>(from)? as u32);
        bytes::<8>(from)?;
        let compatibility = match number::<8>(from)? {
            flags if flags & FLAG_ONE_CHIP != 0 => Compatibility::Exact,
            // A cubin is always limited to its family, with or without the flag.
            flags if flags & FLAG_ONE_FAMILY != 0 || kind == KIND_CUBIN => Compatibility::Family,
            _ => Compatibility::AllLater,
        };
        at = at.saturating_add(header_size).saturating_add(payload_size);
        if header_size < ENTRY_HEADER_SIZE || at > length {
            return Err(corrupt("an entry of a fatbin has an impossible size"));
        }
        match kind {
            KIND_PTX => _ = code.insert(GpuCode::Ptx(capability, compatibility)),
            KIND_CUBIN => _ = code.insert(GpuCode::Cubin(capability, compatibility)),
            // Other kinds, such as the input for link-time optimisation, cannot run on a GPU.
            _ => {}
        }
    }
    Ok(length)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        gpu::{CUDA_SECTION, names_in},
        mutation,
    };

    fn fatbin(entries: &[(u64, u32, u64)]) -> Vec<u8> {
        let mut words = vec![MAGIC | 1 << 32 | HEADER_SIZE << 48, 72 * entries.len() as u64];
        for &(kind, capability, flags) in entries {
            words.extend([kind | 64 << 32, 8, 0, u64::from(capability) << 32, 0, flags, 0, 0, 7]);
        }
        words.into_iter().flat_map(u64::to_le_bytes).collect()
    }

    fn two_sources() -> Vec<u8> {
        let first = fatbin(&[(KIND_CUBIN, 80, 0), (KIND_PTX, 100, FLAG_ONE_FAMILY)]);
        let second = fatbin(&[(KIND_CUBIN, 90, FLAG_ONE_CHIP), (8, 120, 0)]);
        [first, vec![0; 24], second].concat()
    }

    #[test]
    fn lists_the_code_of_every_source_file() {
        assert_eq!(
            names_in(CUDA_SECTION, &two_sources()).unwrap(),
            ["sm_80", "sm_90a", "compute_100f"]
        );
    }

    proptest! {
        #![proptest_config(mutation::seeded())]

        #[test]
        fn corruption_adds_no_entries(bytes in mutation::of(two_sources())) {
            prop_assert!(names_in(CUDA_SECTION, &bytes).unwrap_or_default().len() <= 4);
        }

        #[test]
        fn a_truncated_fatbin_is_refused(length in 1..88usize) {
            prop_assert!(names_in(CUDA_SECTION, &fatbin(&[(KIND_CUBIN, 80, 0)])[..length]).is_err());
        }
    }
}
