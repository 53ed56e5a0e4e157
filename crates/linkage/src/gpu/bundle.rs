//! Reads clang's offload bundle, the container of HIP code. A bundle is a directory of targets
//! followed by one code object for each.

use std::{
    collections::BTreeSet,
    io::{self, BufRead, Read, Seek},
};

use miniz_oxide::inflate::{
    TINFLStatus,
    core::{DecompressorOxide, decompress, inflate_flags},
};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::{GpuCode, bytes, corrupt, number};

const MAGIC: &[u8; 24] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_MAGIC: &[u8; 4] = b"CCOB";
/// Clang uses zlib only if it was built without zstd.
const METHOD_ZLIB: u64 = 0;
const METHOD_ZSTD: u64 = 1;
/// Enough for about 900 targets. Decompression stops at the end of the block that reaches this
/// size.
const DIRECTORY_LIMIT: u64 = 64 << 10;

/// Reads the bundle at the current position into `code`, and returns the bundle's length.
pub(super) fn read(
    from: &mut (impl BufRead + Seek),
    code: &mut BTreeSet<GpuCode>,
) -> io::Result<u64> {
    let start = from.stream_position()?;
    let magic = bytes::<4>(from)?;
    if &magic != COMPRESSED_MAGIC {
        return read_directory(magic.chain(from), code);
    }

    let (version, method) = (number::<2>(from)?, number::<2>(from)?);
    let (length, _plain_size) = match version {
        1 => (None, number::<4>(from)?),
        2 => (Some(number::<4>(from)?), number::<4>(from)?),
        3 => (Some(number::<8>(from)?), number::<8>(from)?),
        _ => {
            return Err(corrupt(format!(
                "a compressed bundle has format version {version}, and only 1 to 3 are supported"
            )));
        }
    };
    let _hash = number::<8>(from)?;
    let directory = match method {
        METHOD_ZLIB => start_of_zlib(from)?,
        METHOD_ZSTD => start_of_zstd(from)?,
        _ => return Err(corrupt("a bundle is compressed with a method other than zstd or zlib")),
    };
    read_directory(&directory[..], code)?;

    let consumed = from.stream_position()? - start;
    match length {
        Some(length) if length < consumed => {
            Err(corrupt("a compressed bundle has an impossible size"))
        }
        Some(length) => Ok(length),
        None => Ok(consumed + distance_to_next_of_version_1(from, method)?),
    }
}

/// Reads the directory into `code`. Returns the bundle's length: the end of its last code object.
fn read_directory(from: impl Read, code: &mut BTreeSet<GpuCode>) -> io::Result<u64> {
    let from = &mut from.take(DIRECTORY_LIMIT);
    if &bytes(from)? != MAGIC {
        return Err(corrupt("there is something other than an offload bundle"));
    }
    let mut end = 0;
    for _ in 0..number::<8>(from)? {
        let (offset, size, id_length) =
            (number::<8>(from)?, number::<8>(from)?, number::<8>(from)?);
        // The next entry's three numbers must fit too.
        if id_length.saturating_add(24) > from.limit() {
            return Err(corrupt("a bundle's directory exceeds the limit of 64 KiB"));
        }
        let mut id = vec![0; id_length as usize];
        from.read_exact(&mut id)?;
        code.extend(GpuCode::from_bundle_id(&String::from_utf8_lossy(&id)));
        end = end.max(offset.saturating_add(size));
    }
    Ok(end.max(DIRECTORY_LIMIT - from.limit()))
}

/// Decompresses only enough to read the directory, however large the code objects after it are.
fn start_of_zlib(from: &mut impl BufRead) -> io::Result<Vec<u8>> {
    const FLAGS: u32 = inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER
        | inflate_flags::TINFL_FLAG_HAS_MORE_INPUT
        | inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;

    let mut decoder = DecompressorOxide::new();
    let (mut output, mut length) = (vec![0; DIRECTORY_LIMIT as usize], 0);
    loop {
        let input = from.fill_buf()?;
        let (status, read, written) = decompress(&mut decoder, input, &mut output, length, FLAGS);
        from.consume(read);
        length += written;
        match status {
            TINFLStatus::NeedsMoreInput if read > 0 => {}
            TINFLStatus::Done | TINFLStatus::HasMoreOutput => break,
            _ => return Err(corrupt("a bundle does not decompress")),
        }
    }
    output.truncate(length);
    Ok(output)
}

/// Like [`start_of_zlib`], for zstd.
fn start_of_zstd(from: &mut impl Read) -> io::Result<Vec<u8>> {
    /// An empty zstd block that is marked as the last, followed by space for a checksum.
    const END_OF_FRAME: &[u8] = &[1, 0, 0, 0, 0, 0, 0];

    let mut decoder = FrameDecoder::new();
    // Clang declares a window as large as the code. It is never filled, so any size is safe.
    decoder.set_max_window_size(u64::MAX);
    let mut decode = || {
        decoder.init(&mut *from)?;
        let enough = BlockDecodingStrategy::UptoBytes(DIRECTORY_LIMIT as usize);
        // The decoder withholds a full window of output until the frame ends, so end it early.
        Ok(decoder.decode_blocks(&mut *from, enough)?
            || decoder.decode_blocks(END_OF_FRAME, BlockDecodingStrategy::All)?)
    };
    decode().map_err(|_: ruzstd::decoding::errors::FrameDecoderError| {
        corrupt("a bundle does not decompress")
    })?;
    Ok(decoder.collect().unwrap_or_default())
}

/// A version 1 bundle does not record its length, so this scans for the next bundle's header.
fn distance_to_next_of_version_1(from: &mut impl BufRead, method: u64) -> io::Result<u64> {
    let header = u64::from_be_bytes([b'C', b'C', b'O', b'B', 1, 0, method as u8, 0]);
    let (mut last_eight, mut distance) = (0, 0);
    for byte in from.bytes() {
        last_eight = last_eight << 8 | u64::from(byte?);
        distance += 1;
        if last_eight == header {
            return Ok(distance - 8);
        }
    }
    Ok(distance)
}

#[cfg(test)]
mod tests {
    use miniz_oxide::deflate::compress_to_vec_zlib;
    use proptest::prelude::*;
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::*;
    use crate::{gpu::names_in, mutation};

    fn names(bytes: &[u8]) -> Result<Vec<String>, String> {
        names_in(".hip_fatbin", bytes)
    }

    fn plain(target: &str, code_size: usize) -> Vec<u8> {
        let mut bundle = [&MAGIC[..], &2u64.to_le_bytes()].concat();
        for id in
            ["host-x86_64-unknown-linux-".into(), format!("hipv4-amdgcn-amd-amdhsa--{target}")]
        {
            bundle.extend(
                [256, code_size as u64, id.len() as u64].into_iter().flat_map(u64::to_le_bytes),
            );
            bundle.extend(id.bytes());
        }
        bundle.resize(256 + code_size, 7);
        bundle
    }

    fn compressed(version: u8, plain: &[u8]) -> Vec<u8> {
        compressed_by(METHOD_ZSTD, version, plain)
    }

    fn compressed_by(method: u64, version: u8, plain: &[u8]) -> Vec<u8> {
        let frame = match method {
            METHOD_ZLIB => compress_to_vec_zlib(plain, 6),
            _ => compress_to_vec(plain, CompressionLevel::Fastest),
        };
        let sizes = match version {
            1 => (plain.len() as u32).to_le_bytes().to_vec(),
            2 => [frame.len() + 24, plain.len()].map(|size| (size as u32).to_le_bytes()).concat(),
            _ => [frame.len() + 32, plain.len()].map(|size| (size as u64).to_le_bytes()).concat(),
        };
        [&COMPRESSED_MAGIC[..], &[version, 0, method as u8, 0], &sizes, &[9; 8], &frame].concat()
    }

    #[test]
    fn lists_every_source_file_in_every_version() {
        let (first, second) = (plain("gfx90a:xnack+", 400_000), plain("gfx942", 10));
        let mut sections = vec![[&first[..], &[0; 5000], &second].concat()];
        for method in [METHOD_ZLIB, METHOD_ZSTD] {
            for version in 1..=3 {
                let [large, small] = [&first, &second].map(|p| compressed_by(method, version, p));
                sections.push([&large[..], &[0; 9], &small].concat());
                sections.push([small, large].concat());
            }
        }
        for section in sections {
            assert_eq!(names(&section).unwrap(), ["gfx90a:xnack+", "gfx942"]);
        }
    }

    #[test]
    fn decompression_stops_early() {
        let frame = compress_to_vec(&vec![7; 4 << 20][..], CompressionLevel::Fastest);
        let start = start_of_zstd(&mut &frame[..]).unwrap();
        assert!((64 << 10..=192 << 10).contains(&start.len()));

        let stream = compress_to_vec_zlib(&vec![7; 4 << 20], 1);
        let mut unread = &stream[..];
        assert_eq!(start_of_zlib(&mut unread).unwrap().len(), 64 << 10);
        assert!(unread.len() > stream.len() / 2);
    }

    #[test]
    fn a_truncated_zlib_bundle_or_an_unknown_method_is_refused() {
        let bundle = compressed_by(METHOD_ZLIB, 2, &plain("gfx942", 1));
        assert!(names(&bundle[..40]).unwrap_err().contains("does not decompress"));
        let unknown = compressed_by(2, 2, &plain("gfx942", 1));
        assert!(names(&unknown).unwrap_err().contains("other than zstd or zlib"));
    }

    #[test]
    fn a_directory_past_the_limit_is_refused() {
        let endless = [&MAGIC[..], &[255; 8], &[0; 100_000]].concat();
        assert!(names(&compressed(2, &endless)).unwrap_err().contains("limit of 64 KiB"));
    }

    #[test]
    fn a_future_version_is_refused() {
        assert!(names(&compressed(4, &plain("gfx942", 1))).unwrap_err().contains("version 4"));
    }

    proptest! {
        #![proptest_config(mutation::seeded())]

        #[test]
        fn corruption_adds_no_entries(bytes in prop_oneof![
            mutation::of(plain("gfx942", 64)),
            (1..=3u8).prop_flat_map(|version| mutation::of(compressed(version, &plain("gfx942", 64)))),
            mutation::of(compressed_by(METHOD_ZLIB, 2, &plain("gfx942", 64))),
            mutation::of(plain("gfx942", 64)).prop_map(|bundle| compressed(2, &bundle)),
        ]) {
            prop_assert!(names(&bytes).unwrap_or_default().len() <= 1);
        }
    }
}
