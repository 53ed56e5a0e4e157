//! Checks an [`Image`](crate::Image) before CUDA or HIP sees it.
//!
//! `cuModuleLoadData` and `hipModuleLoadData` take an address and no length. They find the end of
//! the code from the sizes in its headers or, for PTX, from a NUL. Anyone can write an `Image`, so
//! we first make sure that all of those lie inside its bytes. The instructions, symbols and
//! compressed streams within those bounds are left to the driver to check.
//!
//! The simulator's images are offload bundles for both vendors. NVIDIA's own driver would read one
//! as PTX, so it too gets a NUL at its end.

use causes::{Failure, Result};
use toolkits::Vendor;

const ELF: &[u8] = b"\x7fELF";
const FATBIN: &[u8] = &0xBA55_ED50_u32.to_le_bytes();
const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_BUNDLE: &[u8] = b"CCOB";

/// Device code that the driver can read without leaving it.
pub(crate) enum CheckedCode {
    InPlace(&'static [u8]),
    /// A copy that is aligned to 8 bytes, as the headers must be, and ends in a NUL, as PTX must.
    Copied(Vec<u64>),
}

impl CheckedCode {
    pub(crate) fn new(code: &'static [u8], vendor: Vendor) -> Result<Self> {
        let is_ptx = vendor == Vendor::Nvidia && is_ptx(code);
        let is_simulators = vendor == Vendor::Nvidia && is_simulator_bundle(code);
        let (format, checked) = match vendor {
            _ if is_ptx => ("PTX", Some(())),
            _ if code.starts_with(ELF) => ("ELF file", check_elf(code)),
            Vendor::Nvidia if code.starts_with(FATBIN) => ("fatbin", check_fatbin(code)),
            Vendor::Amd if code.starts_with(BUNDLE) => ("offload bundle", check_bundle(code)),
            Vendor::Nvidia if is_simulators => ("offload bundle", check_bundle(code)),
            Vendor::Amd if code.starts_with(COMPRESSED_BUNDLE) => {
                ("compressed offload bundle", check_compressed_bundle(code))
            }
            Vendor::Nvidia => return Err(invalid("it is not a fatbin, a cubin or PTX")),
            Vendor::Amd => return Err(invalid("it is not an offload bundle or a code object")),
        };
        checked.ok_or_else(|| invalid(&format!("this {format} is truncated or damaged")))?;

        if !is_ptx && !is_simulators && code.as_ptr().cast::<u64>().is_aligned() {
            return Ok(Self::InPlace(code));
        }
        let (whole_words, rest) = code.as_chunks();
        let mut last_word = [0; 8];
        last_word[..rest.len()].copy_from_slice(rest);
        let words = whole_words.iter().chain([&last_word]);
        Ok(Self::Copied(words.map(|&word| u64::from_ne_bytes(word)).collect()))
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        match self {
            Self::InPlace(code) => code,
            Self::Copied(words) => crate::buffer::as_bytes(words),
        }
    }
}

fn invalid(reason: &str) -> Failure {
    Failure::new(format!("cannot load the device code: {reason}"))
        .fix("use `gpu::include_kernels!()`, or give the `Image` the compiler's whole output file")
}

/// The driver tells a binary format by its first four bytes, and none of those formats is text there.
fn is_ptx(code: &[u8]) -> bool {
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    code.iter().take(4).all(is_text)
        && !code.starts_with(BUNDLE)
        && code.windows(8).any(|word| word == b".version")
}

/// Whether it is a bundle with an entry for the simulator. [`check_bundle`] still has to bound it.
fn is_simulator_bundle(code: &[u8]) -> bool {
    code.starts_with(BUNDLE) && code.windows(10).any(|name| name == b"simulator-")
}

/// The `size` bytes at `offset`, if `bytes` has them all.
fn part(bytes: &[u8], offset: u64, size: u64) -> Option<&[u8]> {
    bytes.get(offset.try_into().ok()?..)?.get(..size.try_into().ok()?)
}

/// The little-endian number of `size` bytes at `offset`.
fn number(bytes: &[u8], offset: u64, size: u64) -> Option<u64> {
    Some(part(bytes, offset, size)?.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte)))
}

/// A cubin or an AMD code object: the two tables, and each segment and section that they list.
fn check_elf(elf: &[u8]) -> Option<()> {
    const LITTLE_ENDIAN_64: &[u8] = &[2, 1];
    const NO_BITS: u64 = 8;
    const FIRST_VENDOR_KIND: u64 = 0x7000_0000;
    const WRITABLE: u64 = 1;

    let header = part(elf, 0, 64).filter(|header| &header[4..6] == LITTLE_ENDIAN_64)?;
    let table = |offset_at, entry_size_at, entry_size: u64| {
        let (offset, count) =
            (number(header, offset_at, 8)?, number(header, entry_size_at + 2, 2)?);
        let is_usual = count == 0 || number(header, entry_size_at, 2)? == entry_size;
        let entries = part(elf, offset, count * entry_size).filter(|_| is_usual)?;
        Some(entries.chunks(entry_size as usize))
    };
    for segment in table(32, 54, 56)? {
        part(elf, number(segment, 8, 8)?, number(segment, 32, 8)?)?;
    }
    // The section of names must exist. That also rules out a count that is stored elsewhere.
    let sections = table(40, 58, 64)?;
    sections.clone().nth(number(header, 62, 2)? as usize)?;
    for section in sections {
        let (kind, flags) = (number(section, 4, 4)?, number(section, 8, 8)?);
        // Like `.bss`, NVIDIA's sections for global and shared memory have a size and no contents.
        let has_no_contents = kind == NO_BITS || kind >= FIRST_VENDOR_KIND && flags & WRITABLE != 0;
        if !has_no_contents {
            part(elf, number(section, 24, 8)?, number(section, 32, 8)?)?;
        }
    }
    Some(())
}

/// One architecture's code in a container. What is not ELF is read within the entry's stated size.
fn check_entry(code: &[u8]) -> Option<()> {
    if code.starts_with(ELF) { check_elf(code) } else { Some(()) }
}

/// NVIDIA's container: a header, then for each architecture a header and the code.
fn check_fatbin(fatbin: &[u8]) -> Option<()> {
    let header_size = number(fatbin, 6, 2).filter(|&size| size >= 16)?;
    let mut entries = part(fatbin, header_size, number(fatbin, 8, 8)?)?;
    while !entries.is_empty() {
        let header_size = number(entries, 4, 4).filter(|&size| size >= 48)?;
        let code = part(entries, header_size, number(entries, 8, 8)?)?;
        let compressed_size = number(entries, 16, 4)?;
        part(code, 0, compressed_size)?;
        if compressed_size == 0 {
            check_entry(code)?;
        }
        entries = &entries[header_size as usize + code.len()..];
    }
    Some(())
}

/// Clang's container: a count, then for each architecture an offset, a size and a name.
fn check_bundle(bundle: &[u8]) -> Option<()> {
    let mut entry = BUNDLE.len() as u64 + 8;
    for _ in 0..number(bundle, BUNDLE.len() as u64, 8)? {
        check_entry(part(bundle, number(bundle, entry, 8)?, number(bundle, entry + 8, 8)?)?)?;
        let name = part(bundle, entry + 24, number(bundle, entry + 16, 8)?)?;
        entry += 24 + name.len() as u64;
    }
    Some(())
}

/// Version 1 does not state its size, so nothing could bound the driver's reading of it.
fn check_compressed_bundle(bundle: &[u8]) -> Option<()> {
    let (size, header_size) = match number(bundle, 4, 2)? {
        2 => (number(bundle, 8, 4)?, 24),
        3 => (number(bundle, 8, 8)?, 32),
        _ => return None,
    };
    (header_size..=bundle.len() as u64).contains(&size).then_some(())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn check(code: &[u8], vendor: Vendor) -> Result<CheckedCode> {
        CheckedCode::new(code.to_vec().leak(), vendor)
    }

    fn bytes(words: &[u64]) -> Vec<u8> {
        words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// A header and one section header, whose section starts at offset 128. It has room for 8 bytes.
    fn elf(section_size: u64) -> Vec<u8> {
        let header = bytes(&[0, 0, 0, 0, 64, 0, 64 << 16 | 1 << 32]);
        let section = bytes(&[1 << 32, 0, 0, 128, section_size, 0, 0, 0]);
        [ELF, &[2, 1, 0, 0], &header, &section, &[7; 8]].concat()
    }

    fn fatbin(code: &[u8]) -> Vec<u8> {
        let size = code.len() as u64;
        let entry = bytes(&[2 | 48 << 32, size, 0, 0, 0, 0]);
        [FATBIN, &[1, 0, 16, 0], &bytes(&[48 + size]), &entry, code].concat()
    }

    fn bundle(code: &[u8]) -> Vec<u8> {
        [BUNDLE, &bytes(&[1, 64, code.len() as u64, 8]), b"--gfx942", code].concat()
    }

    fn simulator_bundle(code: &[u8]) -> Vec<u8> {
        [BUNDLE, &bytes(&[1, 72, code.len() as u64, 16]), b"simulator-sm_100", code].concat()
    }

    fn samples() -> Vec<(Vec<u8>, Vendor)> {
        let compressed = [COMPRESSED_BUNDLE, &[3, 0, 1, 0], &bytes(&[40, 999, 0, 7])].concat();
        vec![
            (elf(8), Vendor::Nvidia),
            (fatbin(&elf(8)), Vendor::Nvidia),
            (bundle(&elf(8)), Vendor::Amd),
            (compressed, Vendor::Amd),
            (simulator_bundle(&elf(8)), Vendor::Amd),
            (simulator_bundle(&elf(8)), Vendor::Nvidia),
        ]
    }

    #[test]
    fn a_whole_image_is_accepted_and_every_truncation_is_refused() {
        for (code, vendor) in samples() {
            assert!(check(&code, vendor).unwrap().as_bytes().starts_with(&code));
            for length in 0..code.len() {
                assert!(check(&code[..length], vendor).is_err(), "{length} of {code:?}");
            }
        }
    }

    #[test]
    fn code_inside_a_container_must_stay_inside_its_entry() {
        assert!(check(&fatbin(&elf(9)), Vendor::Nvidia).is_err());
        assert!(check(&bundle(&elf(u64::MAX)), Vendor::Amd).is_err());
    }

    #[test]
    fn other_formats_are_refused() {
        assert!(check(&fatbin(&elf(8)), Vendor::Amd).is_err());
        assert!(check(&bundle(b".version"), Vendor::Nvidia).is_err());
        // The driver would dereference the pointer in nvcc's wrapper struct.
        let wrapper = [&bytes(&[0x4662_43B1 | 1 << 32, 8, 0])[..], b".version"].concat();
        assert!(check(&wrapper, Vendor::Nvidia).is_err());
    }

    #[test]
    fn the_simulator_s_bundle_gets_a_nul_for_nvidia_s_driver() {
        let bundle = simulator_bundle(&elf(8));
        let checked = check(&bundle, Vendor::Nvidia).unwrap();
        assert!(checked.as_bytes().starts_with(&[&bundle[..], &[0]].concat()));
    }

    #[test]
    fn ptx_gets_a_nul_and_a_misaligned_image_is_moved() {
        let ptx = check(b"//\n.version 8.0\n", Vendor::Nvidia).unwrap();
        assert!(ptx.as_bytes().starts_with(b"//\n.version 8.0\n\0"));

        let shifted = [&[0], &elf(8)[..]].concat().leak();
        let moved = CheckedCode::new(&shifted[1..], Vendor::Amd).unwrap();
        assert!(moved.as_bytes().starts_with(&elf(8)));
        assert!(moved.as_bytes().as_ptr().cast::<u64>().is_aligned());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_image_is_refused_or_passed_on_unchanged(
            (mut code, vendor) in proptest::sample::select(samples()),
            at: prop::sample::Index,
            damage in prop_oneof![Just(vec![0xFF; 8]), prop::collection::vec(any::<u8>(), 1..8)],
        ) {
            let at = at.index(code.len());
            code[at..].iter_mut().zip(damage).for_each(|(byte, new)| *byte = new);
            match check(&code, vendor) {
                Ok(checked) => prop_assert!(checked.as_bytes().starts_with(&code)),
                Err(failure) => prop_assert!(failure.what().starts_with("cannot load")),
            }
        }
    }
}
